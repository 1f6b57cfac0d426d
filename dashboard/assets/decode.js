// Pastes and files on their way to the server. dcc.Upload would drop a large file without a word.
(() => {
  const dash = (window.dash_clientside ??= {});
  const zone = () => document.querySelector(".drop-zone");
  const box = () => zone().querySelector("textarea");

  // The paste, whether it was decoded and the day chosen stay in this tab's sessionStorage.
  // A file, or a paste too large for that, stays only until the tab is reloaded.
  const KEY = "bskywordle-decode";
  let kept = { text: "" };
  let file = null;
  try {
    kept = JSON.parse(sessionStorage.getItem(KEY)) ?? kept;
  } catch {} // The browser may forbid storage.

  function keep(changes) {
    Object.assign(kept, changes);
    try {
      sessionStorage.removeItem(KEY);
      sessionStorage.setItem(KEY, JSON.stringify(kept));
    } catch {} // Or it may be full.
  }

  function send(blob, name, view) {
    keep({ view, decoded: !file });
    const done = (content) => {
      if (!zone()) return;
      dash.shell.send("decode-source", { name, size: blob.size, content, isFile: blob === file });
      if (view) dash.shell.send("decode-view", view);
    };
    if (blob.size > Number(zone().dataset.limit)) return done(null);
    const reader = new FileReader();
    reader.onload = () => done(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => done(null);
    reader.readAsDataURL(new Blob([blob]));
  }

  function sendPaste(view) {
    file = null;
    send(new Blob([box().value]), "the paste", view);
  }

  function sendFirst([chosen], view) {
    if (!chosen) return;
    file = chosen;
    send(file, file.name, view);
  }

  // Each visit to the page draws a new box.
  let restored = null;
  new MutationObserver(() => {
    if (!zone() || box() === restored) return;
    restored = box();
    restored.value = kept.text;
    if (file) sendFirst([file], kept.view);
    else if (kept.decoded && kept.text) sendPaste(kept.view);
  }).observe(document.body, { subtree: true, childList: true });

  dash.decode = {
    keepView(view) {
      if (view) keep({ view });
    },
    // The example goes in the box only if that loses nothing of the reader's.
    showExample(text) {
      if (!text) return;
      if (["", kept.example].includes(box().value.trim())) {
        keep({ text: (box().value = text), example: text });
        return sendPaste();
      }
      file = null;
      send(new Blob([text]), "the example");
      keep({ decoded: false });
    },
  };

  document.addEventListener("input", ({ target }) => {
    if (target.matches(".drop-zone textarea")) keep({ text: target.value, decoded: false });
  });

  document.addEventListener("click", ({ target }) => {
    if (target.id === "decode-paste") {
      if (file && !box().value.trim()) sendFirst([file], kept.view);
      else sendPaste();
    } else if (target.id === "decode-choose") {
      const chooser = Object.assign(document.createElement("input"), { type: "file" });
      chooser.onchange = () => sendFirst(chooser.files);
      chooser.click();
    }
  });

  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!zone() || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone().classList.toggle("over", kind === "dragover");
      if (kind === "drop") sendFirst(event.dataTransfer.files);
    });
  }
})();
