// Draws the frames of a video recording, and encodes them with the browser's own VP9 encoder. It runs in a hidden page
// of its own, where the host calls `begin` and then `encode` for each frame.

export interface FrameRequest {
  /** The picture in Base64, or "" to repeat the previous one. */
  jpeg: string;
  /** The viewport's width in CSS pixels, the unit in which the clicks are given. */
  width: number;
  clicks: { x: number; y: number }[];
  /** The frame's timestamp in microseconds. */
  micros: number;
  /** Whether to encode a key frame. */
  key: boolean;
}

/** How many frames the ring that marks a click stays visible for. */
const RING_FRAMES = 4;

let context: OffscreenCanvasRenderingContext2D;
let encoder: VideoEncoder;
let picture: ImageBitmap | undefined;
let rings: { x: number; y: number; age: number }[] = [];
let resolveChunk: (chunk: EncodedVideoChunk) => void;
let rejectChunk: (error: Error) => void;

async function begin(width: number, height: number, framerate: number): Promise<void> {
  // In "quality" mode the encoder drops no frame.
  const config: VideoEncoderConfig = {
    // VP9, profile 0, level 4.0, 8 bits a channel.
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
  encoder = new VideoEncoder({ output: (chunk) => resolveChunk(chunk), error: (error) => rejectChunk(error) });
  encoder.configure(config);
}

/** Draws the current picture, centred and scaled to fit, with a fading ring at each recent click. */
function draw({ width, clicks }: FrameRequest): void {
  const { canvas } = context;
  context.fillStyle = "#202428";
  context.fillRect(0, 0, canvas.width, canvas.height);
  if (!picture) return;
  const scale = Math.min(canvas.width / picture.width, canvas.height / picture.height);
  const drawnWidth = picture.width * scale;
  const drawnHeight = picture.height * scale;
  const left = (canvas.width - drawnWidth) / 2;
  const top = (canvas.height - drawnHeight) / 2;
  context.drawImage(picture, left, top, drawnWidth, drawnHeight);
  for (const ring of rings) ring.age++;
  rings = rings.filter((ring) => ring.age < RING_FRAMES);
  for (const { x, y } of clicks) {
    rings.push({ x: left + (x * drawnWidth) / width, y: top + (y * drawnWidth) / width, age: 0 });
  }
  for (const { x, y, age } of rings) {
    context.fillStyle = `rgb(255 64 32 / ${0.8 - age * 0.17})`;
    context.beginPath();
    context.arc(x, y, 14 + age * 5, 0, 2 * Math.PI);
    context.fill();
  }
}

async function encode(request: FrameRequest): Promise<{ data: string; key: boolean }> {
  if (request.jpeg) {
    const decoder = new ImageDecoder({ data: Uint8Array.fromBase64(request.jpeg), type: "image/jpeg" });
    const { image } = await decoder.decode();
    picture?.close();
    picture = await createImageBitmap(image);
    image.close();
    decoder.close();
  }
  draw(request);
  const frame = new VideoFrame(context.canvas, { timestamp: request.micros });
  const encoded = new Promise<EncodedVideoChunk>((resolve, reject) => {
    resolveChunk = resolve;
    rejectChunk = reject;
  });
  encoder.encode(frame, { keyFrame: request.key });
  frame.close();
  const chunk = await encoded;
  const data = new Uint8Array(chunk.byteLength);
  chunk.copyTo(data);
  return { data: data.toBase64(), key: chunk.type === "key" };
}

Object.assign(globalThis, { begin, encode });
