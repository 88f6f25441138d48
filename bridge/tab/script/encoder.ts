// Draws a recording's frames, and encodes them with the browser's own VP9 encoder. It runs in a hidden page of its own.

export interface Shot {
  /** Base64, or "" for the same picture as before. */
  jpeg: string;
  /** The viewport's width, in the CSS pixels that the clicks are given in. */
  width: number;
  clicks: { x: number; y: number }[];
  micros: number;
  key: boolean;
}

const RING_FRAMES = 4;

let context: OffscreenCanvasRenderingContext2D;
let encoder: VideoEncoder;
let picture: ImageBitmap | undefined;
let rings: { x: number; y: number; age: number }[] = [];
let deliver: (chunk: EncodedVideoChunk) => void;
let fail: (error: Error) => void;

async function begin(width: number, height: number, framerate: number): Promise<void> {
  // In "quality" mode the encoder drops no frame.
  const config: VideoEncoderConfig = {
    codec: "vp09.00.40.08",
    width,
    height,
    framerate,
    bitrate: 2_000_000,
    latencyMode: "quality",
    hardwareAcceleration: "prefer-software",
  };
  if (!(await VideoEncoder.isConfigSupported(config)).supported) throw new Error("this browser has no VP9 encoder");
  context = new OffscreenCanvas(width, height).getContext("2d", {
    alpha: false,
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  encoder = new VideoEncoder({ output: (chunk) => deliver(chunk), error: (error) => fail(error) });
  encoder.configure(config);
}

function draw({ width, clicks }: Shot): void {
  const { canvas } = context;
  context.fillStyle = "#202428";
  context.fillRect(0, 0, canvas.width, canvas.height);
  if (!picture) return;
  const fit = Math.min(canvas.width / picture.width, canvas.height / picture.height);
  const [across, down] = [picture.width * fit, picture.height * fit];
  const [left, top] = [(canvas.width - across) / 2, (canvas.height - down) / 2];
  context.drawImage(picture, left, top, across, down);
  rings = [
    ...rings.filter((ring) => ++ring.age < RING_FRAMES),
    ...clicks.map(({ x, y }) => ({ x: left + (x * across) / width, y: top + (y * across) / width, age: 0 })),
  ];
  for (const { x, y, age } of rings) {
    context.fillStyle = `rgb(255 64 32 / ${0.8 - age * 0.17})`;
    context.beginPath();
    context.arc(x, y, 14 + age * 5, 0, 2 * Math.PI);
    context.fill();
  }
}

async function encode(shot: Shot): Promise<{ data: string; key: boolean }> {
  if (shot.jpeg) {
    const decoder = new ImageDecoder({ data: Uint8Array.fromBase64(shot.jpeg), type: "image/jpeg" });
    const { image } = await decoder.decode();
    picture?.close();
    picture = await createImageBitmap(image);
    image.close();
    decoder.close();
  }
  draw(shot);
  const frame = new VideoFrame(context.canvas, { timestamp: shot.micros });
  const encoded = new Promise<EncodedVideoChunk>((resolve, reject) => ([deliver, fail] = [resolve, reject]));
  encoder.encode(frame, { keyFrame: shot.key });
  frame.close();
  const chunk = await encoded;
  const data = new Uint8Array(chunk.byteLength);
  chunk.copyTo(data);
  return { data: data.toBase64(), key: chunk.type === "key" };
}

Object.assign(globalThis, { begin, encode });
