"""PyTorch's side of speed.ts. It reads a job as JSON and prints its speeds."""
import json
import statistics
import sys
import time
from collections import defaultdict

import torch
from transformers import AutoModel, AutoTokenizer

BATCH_TOKENS = 1024
job = json.load(open(sys.argv[1]))
torch.set_num_threads(job["threads"])


def load(dtype):
    return AutoModel.from_pretrained(job["folder"], num_hidden_layers=job["layers"][-1], add_pooling_layer=False, dtype=dtype)


def pool(states, sequence, rows):
    means = [states[layer][sequence, rows].float().mean(0) for layer in job["layers"]]
    return torch.stack([torch.nn.functional.layer_norm(mean, mean.shape) for mean in means]).mean(0)


@torch.inference_mode()
def encode(model, tokenizer, targets):
    spans = defaultdict(list)
    for target in targets:
        spans[target["text"]].append(target["spans"])
    texts = list(spans)
    encoded = tokenizer([" " + text for text in texts], return_offsets_mapping=True)
    waiting = sorted(range(len(texts)), key=lambda index: -len(encoded["input_ids"][index]))
    while waiting:
        size = max(1, BATCH_TOKENS // len(encoded["input_ids"][waiting[0]]))
        batch, waiting = waiting[:size], waiting[size:]
        inputs = tokenizer.pad({"input_ids": [encoded["input_ids"][index] for index in batch]}, return_tensors="pt")
        states = model(**inputs, output_hidden_states=True).hidden_states
        for sequence, index in enumerate(batch):
            for target in spans[texts[index]]:
                offsets = enumerate(encoded["offset_mapping"][index])
                pool(states, sequence, [row for row, (start, end) in offsets if any(start - 1 < b and a < end - 1 for a, b in target)])
    return len(texts)


def encoding(dtype):
    model, tokenizer = load(dtype).eval(), AutoTokenizer.from_pretrained(job["folder"])
    encode(model, tokenizer, job["encode"][:40])
    start = time.perf_counter()
    return encode(model, tokenizer, job["encode"]) / (time.perf_counter() - start)


def training():
    model = load(torch.float32).train()
    for frozen in [model.embeddings, *model.encoder.layer[: job["from"] - 1]] if job["from"] > 0 else []:
        frozen.requires_grad_(False).eval()
    classes = torch.nn.Linear(model.config.hidden_size, 4, bias=False)
    weights = [weight for weight in [*model.parameters(), classes.weight] if weight.requires_grad]
    optimiser, times = torch.optim.AdamW(weights, lr=2e-5, fused=True), []
    ids = torch.tensor([sequence["ids"] for sequence in job["train"]])
    for _ in range(5):
        start = time.perf_counter()
        states = model(input_ids=ids, output_hidden_states=True).hidden_states
        pooled = torch.stack([pool(states, at, sequence["targets"][0]["rows"]) for at, sequence in enumerate(job["train"])])
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(classes(pooled), torch.arange(len(ids)) % 4).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        times.append(time.perf_counter() - start)
    return ids.numel() / statistics.median(times[1:])


if "train" in job:
    speeds = {"PyTorch float32": training()}
else:
    speeds = {"PyTorch float32": encoding(torch.float32)}
    if torch.ops.mkldnn._is_mkldnn_bf16_supported():
        speeds["PyTorch bfloat16"] = encoding(torch.bfloat16)
print(json.dumps(speeds))
