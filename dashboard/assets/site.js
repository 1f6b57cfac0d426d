// A published site's own script: it shows and hides past answers, tells the time, and draws figures.
(() => {
  // Each spoiler holds two versions: the one on screen, and the other in a template.
  function swapVersions(spoiler) {
    const [template, ...current] = spoiler.childNodes;
    spoiler.append(template.content);
    template.content.append(...current);
    spoiler.toggleAttribute("data-shown");
  }

  // A page may be read days after it was made, and in any time zone.
  function useReadersClock() {
    const now = new Date();
    for (const note of document.querySelectorAll("[data-until]")) {
      if (now >= new Date(note.dataset.until)) note.textContent = note.dataset.then;
    }
    for (const time of document.querySelectorAll("time[datetime]")) {
      const style = { dateStyle: "medium", timeStyle: "short" };
      time.textContent = new Date(time.dateTime).toLocaleString(undefined, style);
    }
    const today = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate());
    for (const day of document.querySelectorAll("[data-day]")) {
      const ago = (today - Date.parse(day.dataset.day)) / (24 * 60 * 60 * 1000);
      day.dataset.date ??= day.textContent;
      day.textContent = ({ 0: "Today · ", 1: "Yesterday · " }[ago] ?? "") + day.dataset.date;
    }
  }

  function update() {
    const [hiding, revealed] = [settings.isOn("hide"), settings.revealed()];
    for (const spoiler of document.querySelectorAll("[data-spoiler]")) {
      const wanted = !hiding || revealed.includes(spoiler.dataset.spoiler);
      if (wanted !== spoiler.hasAttribute("data-shown")) swapVersions(spoiler);
    }
    settings.apply();
    useReadersClock();
    if (!window.Plotly) return; // It is large, and loads last.
    for (const figure of document.querySelectorAll(".graph script")) {
      const plot = figure.parentElement;
      figure.remove();
      Plotly.newPlot(plot, JSON.parse(figure.textContent));
    }
  }

  document.addEventListener("spoilers", update);
  addEventListener("pageshow", update); // Once Plotly has loaded, and again after Back.
  update();
})();
