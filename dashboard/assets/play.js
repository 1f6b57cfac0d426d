// The Play page's board changes in the browser, so that quick clicks and keys are never lost.
// It is one value, which the advice, the hints and the review all read as it is shown.
(() => {
  const dash = (window.dash_clientside ??= {});
  const COLOURS = ["grey", "yellow", "green"];
  const ROWS = 6;
  const WIN = "22222";
  const TYPING_MILLISECONDS = 400;
  const ONE_COLUMN = matchMedia("(max-width: 900px)");

  const stored = (id) => dash_component_api.getLayout(id).props.data;
  const store = (id, data) => dash.set_props(id, { data });
  const refuse = (children) => dash.set_props("play-refusal", { children });
  const boxes = (selector = "") => [...document.querySelectorAll(`[data-box]${selector}`)];
  const box = (name) => boxes(`[data-box=${name}]`)[0];

  // A row that the player has not coloured gets the colours that the rows above it imply.
  function impliedColours(guess, rows) {
    const shown = rows.flatMap((row) =>
      [...row.guess].map((letter, place) => ({ letter, place, tile: row.pattern[place] })),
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

  function filled(rows) {
    const done = [];
    for (const row of rows) {
      done.push(row.coloured ? row : { ...row, pattern: impliedColours(row.guess, done) });
    }
    return done;
  }

  const coloured = (row, pattern) => (pattern ? { ...row, pattern, coloured: true } : row);

  function tapped(rows, row, place) {
    const tiles = [...rows[row].pattern];
    tiles[place] = (Number(tiles[place]) + 1) % COLOURS.length;
    return rows.with(row, coloured(rows[row], tiles.join("")));
  }

  // A guess names the row that it is for, so that it is played once however often it is clicked.
  function editedRows(rows, { guess, row, won, tile, undo, refused, colours }) {
    if (guess) return row === rows.length ? [...rows, coloured({ guess }, won && WIN)] : rows;
    if (tile && rows[tile[0]]) return tapped(rows, ...tile);
    if (won && rows.length) return rows.with(-1, coloured(rows.at(-1), WIN));
    if (colours) return rows.map((one) => coloured(one, colours[one.guess]));
    return undo ? rows.slice(0, -1) : rows.filter((one) => one.guess !== refused);
  }

  // Not a callback: Dash would merge the two clicks of a double click into one.
  function edit(change) {
    const board = stored("play-board");
    const rows = filled(editedRows(board.rows, change));
    const toggled = change.toggle && { [change.toggle]: !board[change.toggle] };
    const review = change.colours ? board.review : null;
    store("play-board", { ...board, rows, review, ...toggled, ...change.set });
    refuse(change.message ?? null);
    if (change.guess && ONE_COLUMN.matches) document.querySelector(".game-board").scrollIntoView();
  }

  const actions = {
    guess() {
      const { rows } = stored("play-board");
      const guess = box("guess").value.trim().toLowerCase();
      const remedy = "Undo a guess, or clear the board.";
      if (rows.some((row) => row.pattern === WIN)) return refuse(`The game is won. ${remedy}`);
      if (rows.length === ROWS) return refuse(`The board is full. ${remedy}`);
      if (!/^[a-z]{5}$/.test(guess)) return refuse(guess && "A guess has five letters, A to Z.");
      box("guess").value = "";
      edit({ guess, row: rows.length });
    },
    answer({ by_words = false }) {
      edit({ set: { review: { answer: box("answer").value, by_words } } });
    },
    hint() {
      const hints = stored("play-given");
      store("play-given", { ...hints, asked: hints.asked + 1 });
    },
    clear() {
      for (const one of boxes()) one.value = "";
      store("play-given", { asked: 0, hints: [] });
      edit({ set: { rows: [], boxes: {} } });
    },
  };

  // Playing a suggestion moves the page, so the rest of a double click may land on anything.
  let justPlayed = false;
  document.addEventListener("click", ({ target, detail }) => {
    if (justPlayed && detail > 1) return;
    const change = JSON.parse(target.dataset.edit ?? "null");
    justPlayed = Boolean(change?.guess);
    if (change) (actions[change.action] ?? edit)(change);
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.dataset.box) return;
    event.preventDefault();
    actions[event.target.dataset.box]?.({});
  });

  let typing;
  document.addEventListener("input", ({ target }) => {
    if (!target.matches(".boxes [data-box]")) return;
    clearTimeout(typing);
    typing = setTimeout(() => {
      const typed = boxes(":is(.boxes *)").map((one) => [one.dataset.box, one.value]);
      if (typed.length) edit({ set: { boxes: Object.fromEntries(typed) } });
    }, TYPING_MILLISECONDS);
  });

  dash.play = {
    edit,
    paint({ rows, hard, boxes: typed }, ids) {
      for (const one of boxes()) one.defaultValue = typed[one.dataset.box] ?? "";
      const tiles = ids.map(({ row, place }) => ({
        letter: rows[row]?.guess[place] ?? "",
        colour: COLOURS[rows[row]?.pattern[place]] ?? "empty",
      }));
      return [
        tiles.map(({ letter }) => letter),
        tiles.map(({ colour }) => colour),
        tiles.map(({ letter, colour }) => `${letter.toUpperCase()} ${colour}`.trim()),
        tiles.map(({ letter }) => !letter),
        String(hard),
      ];
    },
  };
})();
