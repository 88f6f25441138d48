// Fixes the date that a page or a worker reads. It runs in the page's own world, and may run there again to change the
// date. Timers, animations and performance.now() keep running.

/** @param {number | null} time In Unix milliseconds, or null for the real time. */
// oxlint-disable-next-line no-unused-vars
function fixClock(time) {
  const setTime = Symbol.for("gateway.setTime");
  if (setTime in Date) {
    /** @type {Function} */ (Date[setTime])(time);
    return;
  }
  if (time === null) return;

  const RealDate = Date;
  const realNow = Date.now;
  const now = () => time ?? realNow();
  const FixedDate = new Proxy(RealDate, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    apply: () => new RealDate(now()).toString(),
  });
  RealDate.now = now;
  RealDate.prototype.constructor = FixedDate;
  globalThis.Date = FixedDate;
  Object.defineProperty(RealDate, setTime, { value: (/** @type {number | null} */ next) => (time = next) });

  // Without an argument, these format the current date.
  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const getFormat = Object.getOwnPropertyDescriptor(formats, "format")?.get;
  formats.formatToParts = function (date = now()) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(formats, "format", {
    get() {
      const format = getFormat?.call(this);
      return (date = now()) => format(date);
    },
  });

  const temporal = Reflect.get(globalThis, "Temporal");
  if (!temporal) return;
  const instant = () => temporal.Instant.fromEpochMilliseconds(now());
  const zoned = (zone = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDateTime(),
    plainDateISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDate(),
    plainTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainTime(),
  });
}
