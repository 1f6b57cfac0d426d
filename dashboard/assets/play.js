// The Play page's board changes in the browser, so that quick clicks are never lost.
(() => {
  const dash = (window.dash_clientside ??= {});
  const COLOURS = ["grey", "yellow", "green"];
  const ROWS = 6;

  // A new guess starts with the colours that the rows above it promise.
  function knownColours(guess, turns) {
    const shown = turns.flatMap((turn) =>
      [...turn.guess].map((letter, place) => ({ letter, place, tile: turn.pattern[place] })),
    );
    const letters = [...guess];
    const green = letters.map((letter, place) =>
      shown.some((old) => old.letter === letter && old.place === place && old.tile === "2"),
    );
    const isYellow = (letter, place) =>
      place === guess.indexOf(letter) &&
      shown.some((old) => old.letter === letter && old.tile !== "0") &&
      !letters.some((other, at) => other === letter && green[at]);
    return letters.map((letter, at) => (green[at] ? 2 : Number(isYellow(letter, at)))).join("");
  }

  function recoloured(turns, row, place) {
    const tiles = [...turns[row].pattern];
    tiles[place] = (Number(tiles[place]) + 1) % COLOURS.length;
    return turns.with(row, { ...turns[row], pattern: tiles.join("") });
  }

  function edited(turns, { guess, tile, undo }) {
    if (guess) return [...turns, { guess, pattern: knownColours(guess, turns) }].slice(0, ROWS);
    if (tile) return turns[tile[0]] ? recoloured(turns, ...tile) : turns;
    return undo ? turns.slice(0, -1) : [];
  }

  // Not a callback: Dash would merge the two clicks of a double click into one.
  function edit(change) {
    const turns = dash_component_api.getLayout("play-board").props.data;
    dash.set_props("play-board", { data: edited(turns, change) });
  }

  document.addEventListener("click", ({ target }) => {
    if (target.dataset.edit) edit(JSON.parse(target.dataset.edit));
  });

  dash.play = {
    edit,
    paint(turns, ids) {
      const tiles = ids.map(({ row, place }) => ({
        letter: turns[row]?.guess[place] ?? "",
        colour: COLOURS[turns[row]?.pattern[place]] ?? "empty",
      }));
      return [
        tiles.map(({ letter }) => letter),
        tiles.map(({ colour }) => colour),
        tiles.map(({ letter, colour }) => `${letter.toUpperCase()} ${colour}`.trim()),
        tiles.map(({ letter }) => !letter),
      ];
    },
  };
})();
