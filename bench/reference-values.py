"""Writes the values that the tests hold core/nn to, computed with PyTorch and transformers.

    python bench/reference-values.py
"""
import json
import string
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, AutoTokenizer, BertConfig, BertModel

FIXTURES = Path(__file__).parent.parent / "test" / "fixtures"
TARGETS = [
    {"text": "They called the match off.", "spans": [[5, 11], [22, 25]]},
    {"text": "She has reorganised the clinic's wards since 1998, hasn't she?", "spans": [[8, 19]]},
    {"text": "\U0001F389 \u732B\U00020BB7 cafe\u0301 staff sprinted home.", "spans": [[17, 25]]},
]
SAME_LENGTH = [{"text": "we run a shop", "spans": [[3, 6]]}, {"text": "a dog ran off", "spans": [[6, 9], [10, 13]]}]

LONG = [
    {"text": "we run a shop the dog ran off she ran it fast they run", "spans": [[22, 25], [51, 54]]},
    {"text": "he ran off we run the shop it ran fast a dog ran off", "spans": [[3, 6], [45, 48]]},
]


def short(values):
    return [float(f"{value:.6g}") for value in values.flatten().tolist()]


def pooled(model, tokenizer, target, layers, lead=""):
    encoded = tokenizer(lead + target["text"], return_offsets_mapping=True, return_tensors="pt")
    offsets = (encoded.pop("offset_mapping")[0] - len(lead)).tolist()
    rows = [row for row, (start, end) in enumerate(offsets) if any(start < b and a < end for a, b in target["spans"])]
    states = model(**encoded, output_hidden_states=True).hidden_states
    means = [states[layer][0, rows].mean(0) for layer in layers]
    return encoded["input_ids"][0].tolist(), torch.stack([torch.nn.functional.layer_norm(mean, mean.shape) for mean in means]).mean(0)


def published(name, layers, lead=""):
    model, tokenizer = AutoModel.from_pretrained(name).eval(), AutoTokenizer.from_pretrained(name)
    with torch.no_grad():
        results = [pooled(model, tokenizer, target, layers, lead) for target in TARGETS]
    return {"layers": layers, "ids": [ids for ids, _ in results], "starts": [short(vector[:24]) for _, vector in results]}


def tiny():
    words = "we run a shop dog ran off the she he they it fast".split()
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", ".", *string.ascii_lowercase, *(f"##{c}" for c in string.ascii_lowercase), *words]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    splitter = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    splitter.normalizer, splitter.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    splitter.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    splitter.add_special_tokens(pieces[:4])
    torch.manual_seed(0)
    sizes = dict(hidden_size=16, num_hidden_layers=3, num_attention_heads=2, intermediate_size=32, max_position_embeddings=64)
    model = BertModel(BertConfig(vocab_size=len(vocabulary), **sizes), add_pooling_layer=False).eval()
    for weight in model.parameters():
        weight.data += 0.2 * torch.randn_like(weight)
    model.save_pretrained(FIXTURES / "tiny-bert")
    splitter.save(str(FIXTURES / "tiny-bert" / "tokenizer.json"), pretty=False)

    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=splitter)

    def loss():  # The pooled vectors serve as the scores of 16 classes.
        scores = torch.stack([pooled(model, tokenizer, target, [2, 3])[1] for target in SAME_LENGTH])
        return torch.nn.functional.cross_entropy(scores, torch.tensor([0, 1]), reduction="sum")

    loss().backward()
    gradients = {name: {"length": short(weight.grad.norm())[0], "start": short(weight.grad.flatten()[:4])} for name, weight in model.named_parameters()}
    groups = [{"params": [w for w in model.parameters() if (w.dim() > 1) == decays], "weight_decay": 0.1 * decays} for decays in (True, False)]
    optimiser, losses = torch.optim.AdamW(groups, lr=1e-3), []
    for _ in range(4):
        optimiser.zero_grad()
        value = loss()
        value.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        losses += short(value)
    return {"targets": SAME_LENGTH, "losses": losses, "gradients": gradients}


def family(name, model_type, **config):
    """A tiny model of random weights, in bfloat16 and in shards, with tiny-bert's tokenizer."""
    torch.manual_seed(0)
    folder = FIXTURES / f"tiny-{name}"
    splitter = Tokenizer.from_file(str(FIXTURES / "tiny-bert" / "tokenizer.json"))
    sizes = dict(hidden_size=16, num_hidden_layers=3, num_attention_heads=4, intermediate_size=24, max_position_embeddings=64)
    model = AutoModel.from_config(AutoConfig.for_model(model_type, vocab_size=splitter.get_vocab_size(), **sizes, **config))
    for weight in model.parameters():
        weight.data += 0.2 * torch.randn_like(weight)
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="9KB")
    splitter.save(str(folder / "tokenizer.json"), pretty=False)
    model = AutoModel.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager").eval()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=splitter, model_input_names=["input_ids"])
    vectors = torch.stack([pooled(model, tokenizer, target, [2, 3])[1] for target in LONG])
    torch.nn.functional.cross_entropy(vectors, torch.tensor([0, 1]), reduction="sum").backward()
    return {"vectors": short(vectors), "gradients": {name: short(weight.grad.norm())[0] for name, weight in model.named_parameters()}}


def decoder(name, layers):
    model, tokenizer = AutoModel.from_pretrained(name, dtype=torch.float32).eval(), AutoTokenizer.from_pretrained(name)

    def opened(text, **options):  # With the token that opens a sequence.
        encoded = tokenizer(tokenizer.bos_token + text, **options)
        encoded["offset_mapping"] -= len(tokenizer.bos_token)
        return encoded

    with torch.no_grad():
        results = [pooled(model, opened, target, layers) for target in TARGETS]
    return {"layers": layers, "ids": [ids for ids, _ in results], "starts": [short(vector[:24]) for _, vector in results]}


RELATIVE = dict(relative_attention=True, share_att_key=True, norm_rel_ebd="layer_norm", position_biased_input=False, pos_att_type=["p2c", "c2p"], position_buckets=6)
DECODER = dict(num_key_value_heads=2, head_dim=6, bos_token_id=2, eos_token_id=3, pad_token_id=0)
LLAMA3 = dict(rope_type="llama3", rope_theta=100.0, factor=4.0, low_freq_factor=1.0, high_freq_factor=4.0, original_max_position_embeddings=32)

values = {
    "madeWith": f"torch {torch.__version__}, transformers {transformers.__version__}",
    "targets": TARGETS,
    "models": {
        "sentence-transformers/all-MiniLM-L6-v2": published("sentence-transformers/all-MiniLM-L6-v2", [6]),
        "FacebookAI/roberta-base": published("FacebookAI/roberta-base", [7, 8, 9], lead=" "),
        "FacebookAI/xlm-roberta-base": published("FacebookAI/xlm-roberta-base", [7, 8, 9]),
    },
    "decoder": decoder("HuggingFaceTB/SmolLM2-135M-Instruct", [15, 30]),
    "tiny": tiny(),
    "long": LONG,
    "families": {
        "deberta": family("deberta", "deberta-v2", **RELATIVE, conv_kernel_size=3, conv_act="gelu"),
        "llama": family("llama", "llama", **DECODER, rope_parameters=LLAMA3),
        "gemma2": family("gemma2", "gemma2", **DECODER, sliding_window=4, query_pre_attn_scalar=5, attn_logit_softcapping=2.0),
    },
}
(FIXTURES / "reference.json").write_text(json.dumps(values) + "\n")
