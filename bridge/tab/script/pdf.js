/**
 * @typedef {object} Viewer the members of Chromium's pdf-viewer element that are used here
 * @property {string} [loadState_]
 * @property {boolean} [showPasswordDialog_]
 * @property {{getSaveDataBlock?: (kind: string, offset: number, size: number) => Promise<Block>}} [pluginController_]
 * @typedef {{dataToSave: ArrayBuffer, totalFileSize: number}} Block
 * @typedef {{state: string, base64?: string}} Answer the states are listed in page/pdf.go
 */

/**
 * Returns the PDF that a tab shows, without a request to its server. In the frame of the browser's viewer, it takes the
 * viewer's own copy, as the Save button does. In the tab's top document, it takes the blob or the cached response.
 * @param {number} maxBytes
 * @returns {Promise<Answer>}
 */
// oxlint-disable-next-line no-unused-vars
async function readPDF(maxBytes) {
  /** @type {(file: Blob) => Promise<Answer>} */
  const answerWith = async (file) => {
    if (file.size > maxBytes) return { state: "large" };
    const reader = new FileReader();
    reader.readAsDataURL(new Blob([file]));
    await new Promise((resolve) => reader.addEventListener("loadend", resolve));
    const url = /** @type {string} */ (reader.result);
    return { state: "ready", base64: url.slice(url.indexOf(",") + 1) };
  };

  if (window === top) {
    // A service worker could answer by asking the server.
    if (navigator.serviceWorker?.controller) return { state: "unavailable" };
    const response = await fetch(location.href, { cache: "only-if-cached", mode: "same-origin" }).catch(() => null);
    return response?.ok ? answerWith(await response.blob()) : { state: "unavailable" };
  }

  if (location.origin !== "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai") return { state: "elsewhere" };
  /* oxlint-disable no-underscore-dangle -- These names are Chromium's. */
  if (!customElements.get("pdf-viewer")) return { state: "loading" };
  const viewer = /** @type {Viewer | null} */ (document.querySelector("pdf-viewer"));
  if (viewer?.showPasswordDialog_) return { state: "encrypted" };
  if (viewer?.loadState_ === "failed") return { state: "damaged" };
  if (viewer?.loadState_ === "loading") return { state: "loading" };
  const plugin = viewer?.pluginController_;
  if (!plugin?.getSaveDataBlock) return { state: "unavailable" };
  // With a size of 0, the viewer chooses the size. It crashes if a block is larger, or goes past the file's end.
  const { dataToSave, totalFileSize } = await plugin.getSaveDataBlock("ORIGINAL", 0, 0);
  if (totalFileSize > maxBytes) return { state: "large" };
  const blockSize = dataToSave.byteLength;
  if (blockSize === 0) return { state: "unavailable" };
  const blocks = [dataToSave];
  for (let offset = blockSize; offset < totalFileSize; offset += blockSize) {
    const block = await plugin.getSaveDataBlock("ORIGINAL", offset, Math.min(blockSize, totalFileSize - offset));
    blocks.push(block.dataToSave);
  }
  return answerWith(new Blob(blocks));
}
