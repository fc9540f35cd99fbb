// The browser's side of the player: downloads, storage, reports, sound, gamepads and messages. It follows wasm-bindgen's glue in
// one script. `lib.rs` holds the game, and `page.rs` lists what it calls here.

const page = (() => {
  "use strict";

  const SAMPLE_RATE = 44100;
  const LARGEST_SAVE = 32 << 20;
  const game = wasm_bindgen;
  const settings = document.body.dataset;
  const element = (id) => document.getElementById(id);
  const canvas = element("game");
  let isRunning = false;
  let hasFailed = false;

  // Messages

  // The first failure stands, since the others follow from it.
  function fail(what, detail = "") {
    if (hasFailed) return;
    hasFailed = true;
    isRunning = false;
    audio?.suspend();
    if (document.fullscreenElement) document.exitFullscreen();
    showFailure(what, detail);
  }

  function notify(text) {
    element("notice-text").textContent = text;
    element("notice").hidden = false;
  }

  const causeOf = (error) => String(error?.message ?? error);

  // Downloads

  async function download(address, onProgress = () => {}) {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`${address}: the server answered ${response.status}`);
    const reader = response.body.getReader();
    const parts = [];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      onProgress(part.value.length);
    }
    return new Uint8Array(await new Blob(parts).arrayBuffer());
  }

  async function fetchTrack(path, address, secondsToRetry = 2) {
    try {
      const bytes = await download(address);
      if (isRunning) game.supplyTrack(path, bytes);
    } catch {
      if (secondsToRetry === 2) notify("Some music could not be downloaded. The game goes on, and will try again.");
      setTimeout(fetchTrack, 1000 * secondsToRetry, path, address, Math.min(2 * secondsToRetry, 120));
    }
  }

  // Storage

  // What the browser refused to keep.
  const inMemory = new Map();
  const NO_STORAGE =
    "This browser does not let the game keep anything, so a save lasts only until the page closes. " +
    "To keep it, pause after saving and choose Download save.";

  function readStorage(key) {
    try {
      return inMemory.get(key) ?? localStorage.getItem(key);
    } catch {
      notify(NO_STORAGE);
      return null;
    }
  }

  function writeStorage(key, text) {
    try {
      localStorage.setItem(key, text);
      inMemory.delete(key);
    } catch {
      inMemory.set(key, text);
      notify(NO_STORAGE);
    }
  }

  function offerFile(kind, json) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
    link.download = `${document.title} ${kind}.json`;
    link.click();
    setTimeout(URL.revokeObjectURL, 60000, link.href);
  }

  async function loadSave(file) {
    try {
      if (file.size > LARGEST_SAVE) throw new Error("it is far larger than any save");
      const text = await file.text();
      notify("The save is loaded. Choose Continue to play it.");
      game.loadSave(text);
    } catch (error) {
      notify(`${file.name} cannot be loaded: ${causeOf(error)}.`);
    }
  }

  // Reports. `settings.reports` is "link", the release that an account sends them on, or else they can only be files.

  const reportDialog = element("report");
  const needsAccount = settings.reports.startsWith("public:");
  const canSend = needsAccount || settings.reports === "link";
  // It lasts only as long as the page.
  let account = null;

  function openReport() {
    if (!isRunning || reportDialog.open) return;
    game.setReporting(true);
    element("report-holds").textContent =
      game.whatAReportHolds() + (canSend ? " Send gives it to the game's designers." : "");
    element("report-failure").hidden = true;
    element("report-send").hidden = !canSend;
    element("report-account").hidden = !needsAccount || account !== null;
    reportDialog.showModal();
  }

  async function post(address, body, token) {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(address, { method: "POST", headers, body }).catch(() => {
      throw new Error("the server is out of reach; try again, or save it as a file");
    });
    const answer = await response.json().catch(() => ({ error: `the server answered ${response.status}` }));
    if (response.status === 401) account = null;
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  async function sendReport(report) {
    if (!needsAccount) return post("report", report);
    const [user, password] = ["report-user", "report-password"].map((id) => element(id).value);
    if (!account && !user) throw new Error("sending needs your name and password on this server");
    account ??= await post("../../../api/login", JSON.stringify({ user, password }));
    element("report-password").value = "";
    return post("../../../api/reports", `{"on": ${JSON.stringify(settings.reports)}, "report": ${report}}`, account.token);
  }

  async function submitReport(isSent) {
    if (element("report-send").disabled) return;
    element("report-send").disabled = true;
    try {
      const report = game.report(element("report-note").value);
      if (isSent) notify(`Thank you. It is report ${await sendReport(report)}.`);
      else offerFile("report", report);
      element("report-note").value = "";
      reportDialog.close();
    } catch (error) {
      element("report-failure").textContent = `It was not sent: ${causeOf(error)}.`;
      element("report-failure").hidden = false;
      element("report-account").hidden = !needsAccount || account !== null;
    }
    element("report-send").disabled = false;
  }

  function listenForReports() {
    element("report-open").hidden = !settings.reports;
    element("report-open").addEventListener("click", openReport);
    element("report-send").addEventListener("click", () => submitReport(true));
    element("report-file").addEventListener("click", () => submitReport(false));
    element("report-cancel").addEventListener("click", () => reportDialog.close());
    reportDialog.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target.tagName === "BUTTON") return;
      event.preventDefault();
      submitReport(canSend);
    });
    reportDialog.addEventListener("close", () => {
      if (isRunning) game.setReporting(false);
      canvas.focus();
    });
    addEventListener("keydown", (event) => event.key === "F4" && !event.altKey && openReport(), { capture: true });
  }

  // Sound. The game mixes it, and short buffers are queued a little ahead of what is heard.

  const FRAMES_A_BUFFER = 1024;
  const LEAST_LEAD = 0.09;
  const MOST_LEAD = 0.4;
  let audio = null;
  let queuedFrames = 0;
  let lead = LEAST_LEAD;

  function startSound() {
    if (!isRunning || !window.AudioContext) return;
    audio ??= new AudioContext({ sampleRate: SAMPLE_RATE });
    if (audio.state !== "running") audio.resume();
  }

  function queueSound() {
    if (!isRunning || document.hidden) return;
    // Sounds that nobody can hear yet must pass, or they would all play at the first gesture.
    if (audio?.state !== "running") return void game.mix(FRAMES_A_BUFFER);
    const now = Math.ceil(audio.currentTime * SAMPLE_RATE);
    // After a gap it queues further ahead, and slowly comes back.
    if (queuedFrames > 0 && queuedFrames < now) lead = Math.min(1.5 * lead, MOST_LEAD);
    lead = Math.max(0.9995 * lead, LEAST_LEAD);
    if (queuedFrames < now) queuedFrames = now + FRAMES_A_BUFFER;
    for (; queuedFrames < now + lead * SAMPLE_RATE; queuedFrames += FRAMES_A_BUFFER) {
      const samples = game.mix(FRAMES_A_BUFFER);
      const buffer = audio.createBuffer(2, FRAMES_A_BUFFER, SAMPLE_RATE);
      for (const side of [0, 1]) {
        const channel = buffer.getChannelData(side);
        for (let frame = 0; frame < FRAMES_A_BUFFER; frame++) channel[frame] = samples[2 * frame + side];
      }
      const source = new AudioBufferSourceNode(audio, { buffer });
      source.connect(audio.destination);
      source.start(queuedFrames / SAMPLE_RATE);
    }
  }

  // Gamepads, in the order of the standard mapping.

  const BUTTONS = [
    ...["South", "East", "West", "North", "LeftTrigger", "RightTrigger", "LeftTrigger2", "RightTrigger2"],
    ...["Select", "Start", "LeftThumb", "RightThumb", "DPadUp", "DPadDown", "DPadLeft", "DPadRight"],
  ];
  const AXES = ["LeftStickX", "LeftStickY", "RightStickX", "RightStickY"];
  // For each pad, the last value of each control.
  const pads = new Map();

  function pollGamepads() {
    let present = [];
    try {
      present = [...navigator.getGamepads()].filter(Boolean);
    } catch {
      // A frame may be refused them.
    }
    for (const index of pads.keys()) {
      if (present.some((pad) => pad.index === index)) continue;
      pads.delete(index);
      game.noteGamepad(index, "", undefined, undefined, 0);
    }
    for (const pad of present) {
      const last = pads.get(pad.index) ?? {};
      pads.set(pad.index, last);
      const digits = /(?:^|Vendor: )([0-9a-f]{1,4})[- ]/i.exec(pad.id)?.[1];
      const note = (control, value) => {
        if (value === (last[control] ?? 0)) return;
        last[control] = value;
        game.noteGamepad(pad.index, pad.id, digits && parseInt(digits, 16), control, value);
        if (value === 1) startSound();
      };
      BUTTONS.forEach((name, index) => note(name, pad.buttons[index]?.pressed ? 1 : 0));
      // Up is positive in the game, and negative here.
      AXES.forEach((name, index) => note(name, (pad.axes[index] ?? 0) * (index % 2 ? -1 : 1)));
    }
  }

  // The window

  let wantedFullScreen = false;
  let fullScreenWords = [];

  function setWords(language, fullScreen, leaveFullScreen, downloadSave, loadSave) {
    document.documentElement.lang = language;
    fullScreenWords = [fullScreen, leaveFullScreen];
    element("full-screen").textContent = fullScreenWords[Number(wantedFullScreen)];
    element("download").textContent = downloadSave;
    element("load").textContent = loadSave;
  }

  async function setFullScreen(isWanted) {
    try {
      if (isWanted) await document.documentElement.requestFullscreen();
      else if (document.fullscreenElement) await document.exitFullscreen();
    } catch {
      notify("The browser did not let the game fill the screen.");
    }
    queueMicrotask(noteFullScreen);
  }

  function noteFullScreen() {
    wantedFullScreen = Boolean(document.fullscreenElement);
    element("full-screen").textContent = fullScreenWords[Number(wantedFullScreen)];
    if (isRunning) game.noteFullScreen(wantedFullScreen);
  }

  function frameEnded(isAtRest, hasSave, wantsFullScreen) {
    element("tools").hidden = !isAtRest;
    element("download").disabled = !hasSave;
    if (wantsFullScreen !== wantedFullScreen) {
      wantedFullScreen = wantsFullScreen;
      setFullScreen(wantsFullScreen);
    }
    queueMicrotask(afterFrame);
  }

  function afterFrame() {
    if (hasFailed) return;
    if (!isRunning) {
      isRunning = true;
      element("cover").hidden = true;
      canvas.focus();
      if (navigator.userActivation?.hasBeenActive) startSound();
      window.dungeon = { state: () => JSON.parse(game.state()), run: (script) => JSON.parse(game.run(script)) };
    }
    pollGamepads();
  }

  function listen() {
    const onClick = (id, act) =>
      element(id).addEventListener("click", () => {
        act();
        canvas.focus();
      });
    onClick("full-screen", () => setFullScreen(!document.fullscreenElement));
    onClick("download", () => offerFile("save", game.saveFile()));
    onClick("load", () => element("save-file").click());
    onClick("dismiss", () => (element("notice").hidden = true));
    element("full-screen").hidden = !document.fullscreenEnabled;
    element("save-file").addEventListener("change", async ({ target }) => {
      if (target.files[0]) await loadSave(target.files[0]);
      target.value = "";
    });
    for (const gesture of ["keydown", "pointerdown", "pointerup", "touchend"]) {
      addEventListener(gesture, startSound, { capture: true });
    }
    document.addEventListener("fullscreenchange", noteFullScreen);
    document.addEventListener("visibilitychange", () => {
      if (!isRunning) return;
      if (!reportDialog.open) game.setHidden(document.hidden);
      if (document.hidden) audio?.suspend();
      else audio?.resume();
    });
    canvas.addEventListener("webglcontextlost", () =>
      fail("The browser took the graphics away from the game. Start it again to go on from your last save."),
    );
    addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && panicked(causeOf(error)));
    setInterval(queueSound, 20);
  }

  function panicked(cause) {
    fail("A fault stopped the game. Start it again to go on from your last save.", cause);
  }

  async function start() {
    if (location.protocol === "file:") {
      return fail("This game must be opened from a web server. Browsers do not let it read its files from a folder.");
    }
    if (!window.WebAssembly) return fail("This game needs WebAssembly, which this browser lacks or has switched off.");
    const probe = document.createElement("canvas").getContext("webgl2");
    if (!probe) {
      return fail(
        "This game needs WebGL 2, which this browser lacks or has switched off. " +
          "Try another browser, or switch on hardware acceleration.",
      );
    }
    probe.getExtension("WEBGL_lose_context")?.loseContext();

    const bar = element("progress");
    bar.value = 0;
    let module, pack;
    try {
      const fetched = [settings.module, settings.pack].map((name) => download(name, (bytes) => (bar.value += bytes)));
      [module, pack] = await Promise.all(fetched);
    } catch (error) {
      return fail("The game could not be downloaded. Check the connection, and try again.", causeOf(error));
    }
    try {
      // From bytes, since a host may give the module any media type.
      await game({ module_or_path: module });
      listen();
      listenForReports();
      await game.start(canvas, pack, settings.storagePrefix, SAMPLE_RATE);
    } catch (error) {
      fail("The game could not start.", causeOf(error));
    }
  }

  queueMicrotask(start);
  return { frameEnded, fetchTrack, panicked, readStorage, setWords, writeStorage };
})();
