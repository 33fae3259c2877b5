// Every page reads without this script. It adds local times, live updates and the upload form.
(() => {
  const POLL_MS = 2000;
  const LONGEST_POLL_MS = 30000;
  const HASHED_UP_TO = 64 << 20; // a browser hashes in memory

  function showLocalTimes(root) {
    const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
    for (const time of root.querySelectorAll("time[datetime]")) {
      time.title = time.textContent;
      time.textContent = format.format(new Date(time.dateTime));
    }
  }

  // Fetches this page again and again, and replaces each [data-live] part that has changed.
  function keepLive(pulse) {
    const parts = (root) => [...root.querySelectorAll("[data-live]")];
    const shown = new Map(parts(document).map((part) => [part.id, part.innerHTML]));
    let delay = POLL_MS;

    function replace(fresh) {
      const part = document.getElementById(fresh.id);
      const selection = getSelection();
      const inUse = !selection.isCollapsed && selection.containsNode(part, true);
      if (inUse || shown.get(fresh.id) === fresh.innerHTML) return;
      shown.set(fresh.id, fresh.innerHTML);
      const scrollers = () => [...part.querySelectorAll(".scroll, .tabs")];
      const offsets = scrollers().map((scroller) => scroller.scrollLeft);
      const focused = part.contains(document.activeElement) && document.activeElement.href;
      showLocalTimes(fresh);
      part.replaceChildren(...fresh.childNodes);
      scrollers().forEach((scroller, index) => {
        scroller.scrollLeft = offsets[index] ?? 0;
      });
      [...part.querySelectorAll("a")]
        .find((link) => link.href === focused)
        ?.focus({ preventScroll: true });
    }

    // Resolves to whether more changes can come.
    async function refresh() {
      const response = await fetch(location.href, { cache: "no-cache" });
      if (!response.ok) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      parts(page).filter((fresh) => shown.has(fresh.id)).forEach(replace);
      return page.getElementById("pulse") !== null;
    }

    function report(isLive) {
      pulse.hidden = false;
      pulse.classList.toggle("lost", !isLive);
      pulse.textContent = isLive ? "Live" : "Reconnecting";
      delay = isLive ? POLL_MS : Math.min(2 * delay, LONGEST_POLL_MS);
    }

    async function poll() {
      try {
        if (!document.hidden && !(await refresh())) return pulse.remove();
        report(true);
      } catch {
        report(false);
      }
      setTimeout(poll, delay);
    }

    report(true);
    setTimeout(poll, delay);
  }

  // With this the log has the file's hash even if the upload is refused unread.
  async function sha256(file) {
    if (!crypto.subtle || file.size > HASHED_UP_TO) return null;
    const digest = await crypto.subtle.digest("SHA-256", await file.arrayBuffer());
    return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  // Unlike fetch, XMLHttpRequest tells how much has been sent.
  function post(url, file, onProgress) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      const fail = (message) => reject(new Error(message));
      request.open("POST", url);
      request.responseType = "json";
      request.setRequestHeader("Content-Type", "application/octet-stream");
      request.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
      request.onerror = () => fail("The connection broke before the upload was done. Try again.");
      request.onload = () =>
        request.status === 202
          ? resolve(request.response)
          : fail(request.response?.detail ?? `The upload was refused (HTTP ${request.status}).`);
      request.send(file);
    });
  }

  function sendUploads(form) {
    const [button, meter, problem] = ["button", "progress", "[role=alert]"].map((selector) =>
      form.querySelector(selector),
    );

    async function send({ file: chooser, name, keep_old: keepOld }) {
      const [file] = chooser.files;
      const query = new URLSearchParams({ filename: file.name });
      const hash = await sha256(file);
      if (hash) query.set("sha256", hash);
      if (name.value.trim()) query.set("name", name.value.trim());
      if (keepOld?.checked) query.set("keep_old", "true");
      const upload = await post(`${form.dataset.to}?${query}`, file, (sent) => {
        meter.value = sent;
      });
      location.assign(form.dataset.then + upload.id);
    }

    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      [button.disabled, meter.hidden, problem.hidden] = [true, false, true];
      try {
        await send(form.elements);
      } catch (error) {
        problem.textContent = error.message;
        problem.hidden = false;
      }
      [button.disabled, meter.hidden] = [false, true];
    });
  }

  const pulse = document.getElementById("pulse");
  if (pulse) keepLive(pulse);
  showLocalTimes(document);
  document.querySelectorAll("form#upload").forEach(sendUploads);
  document.addEventListener("submit", (event) => {
    const question = event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
})();
