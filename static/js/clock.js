// Shows the time that the server says is left. The server enforces it, so the browser's own clock changes nothing.
import { byId } from "./dom.js";

const clock = byId("clock");
const WARN_SECONDS = 60;

if (clock) {
  const ends = Date.now() + 1000 * Number(clock.dataset.seconds);
  const tick = () => {
    const left = Math.max(0, Math.ceil((ends - Date.now()) / 1000));
    const [hours, minutes, seconds] = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
    const pad = (number) => String(number).padStart(2, "0");
    clock.textContent =
      hours > 23
        ? `${Math.floor(hours / 24)} d left`
        : `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds)}`;
    clock.classList.toggle("warn", left <= WARN_SECONDS);
    if (left || !navigator.onLine) setTimeout(tick, 500);
    else location.reload();
  };
  tick();
}
