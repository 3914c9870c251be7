import { chromium } from "playwright-core";

/** The system's Chromium, without XSLT and unable to look up any host. */
export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.NESTLOG_CHROMIUM,
    args: ["--disable-blink-features=XSLT", "--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
  });
}

/** Resolves once the page has drawn all that it was asked to. */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}
