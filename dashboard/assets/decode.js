// Pastes and files on their way to the server. dcc.Upload would drop a large file without a word.
(() => {
  const dash = (window.dash_clientside ??= {});
  const zone = () => document.querySelector(".drop-zone");

  function offer(blob, name) {
    const send = (content) => dash.shell.send("decode-source", { name, size: blob.size, content });
    if (blob.size > Number(zone().dataset.limit)) return send(null);
    const reader = new FileReader();
    reader.onload = () => send(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => send(null);
    reader.readAsDataURL(new Blob([blob]));
  }

  function offerFirst([file]) {
    if (file) offer(file, file.name);
  }

  document.addEventListener("click", ({ target }) => {
    if (target.id === "decode-paste") {
      offer(new Blob([zone().querySelector("textarea").value]), "the paste");
    } else if (target.id === "decode-choose") {
      const chooser = Object.assign(document.createElement("input"), { type: "file" });
      chooser.onchange = () => offerFirst(chooser.files);
      chooser.click();
    }
  });

  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!zone() || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone().classList.toggle("over", kind === "dragover");
      if (kind === "drop") offerFirst(event.dataTransfer.files);
    });
  }
})();
