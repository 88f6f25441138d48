"""Writes reference.jsonl: python reference.py FOLDER, with tokenizers 0.22, onnxruntime and numpy installed."""
import json, sys
import numpy, onnxruntime, tokenizers

TEXTS = [
    "The moon pulls the sea, and the sea follows it.",
    "İstanbul'da café crème; naïve Ångström, Straße, ΟΔΟΣ, Ёлка, Tiếng Việt",
    "cafe\u0301 and ＦＵＬＬ width ﬁ ①",
    "東京タワーは1958年に完成した。がぎぐ、パン",
    "月亮的引力造成了潮汐，𠀀。",
    "한국어 문장입니다 नमस्ते दुनिया مَرحَبا สวัสดี",
    "I ❤️ tea 🍵👩‍👩‍👧 🇳🇴 tea☕time ♥",
    "a\u00adb\u200bc\x00d\ufffde\u00a0f\u2028g\x0bh\x85i\tj\ue000k $5+x^2=<y>|~`€ “q”—…",
    "x" * 150 + " long",
    "",
    "tides rise and fall, " * 80,
]
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1] + "/tokenizer.json")
tokenizer.no_padding()
tokenizer.enable_truncation(256)
model = onnxruntime.InferenceSession(sys.argv[1] + "/model.onnx")
for text in TEXTS:
    ids = numpy.array([tokenizer.encode(text).ids])
    mean = model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0][0].mean(0)
    print(json.dumps({"text": text, "vector": [round(float(x), 4) for x in mean / numpy.linalg.norm(mean)]}, separators=",:"))
