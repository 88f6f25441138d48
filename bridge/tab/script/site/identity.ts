// Reports the browser's fingerprint: the properties by which a page can identify it.

function webglRenderer(): string {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const renderer = gl && info ? String(gl.getParameter(info.UNMASKED_RENDERER_WEBGL)) : "none";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return renderer;
}

export function identity(): Record<string, unknown> {
  const { userAgent, platform, languages, hardwareConcurrency, maxTouchPoints, webdriver, cookieEnabled, onLine } =
    navigator;
  const { locale, timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return {
    userAgent,
    platform,
    languages,
    hardwareConcurrency,
    maxTouchPoints,
    webdriver,
    cookieEnabled,
    onLine,
    locale,
    devicePixelRatio,
    timezone: timeZone,
    screen: { width: screen.width, height: screen.height, colorDepth: screen.colorDepth },
    viewport: { width: innerWidth, height: innerHeight },
    colorScheme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
    webglRenderer: webglRenderer(),
  };
}
