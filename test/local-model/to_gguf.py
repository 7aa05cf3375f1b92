"""`to_gguf.py HUB_NAME OUT`: fetches a dense Granite 4.0 model and writes it in llama.cpp's format, at 8 bits."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

name, out = sys.argv[1:]
folder = Path(name if Path(name).is_dir() else snapshot_download(name, allow_patterns=["*.json", "*.safetensors"]))
config, tokenizer = (json.loads((folder / f"{file}.json").read_text("utf8")) for file in ("config", "tokenizer"))
if set(config.get("layer_types", [])) != {"attention"} or config.get("num_local_experts") != 0:
    sys.exit(f"{name} is no dense Granite 4.0 model. Convert it with llama.cpp's convert_hf_to_gguf.py.")

writer = gguf.GGUFWriter(out, "granite")
writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
for add, key in {
    writer.add_block_count: "num_hidden_layers",
    writer.add_context_length: "max_position_embeddings",
    writer.add_embedding_length: "hidden_size",
    writer.add_feed_forward_length: "shared_intermediate_size",
    writer.add_head_count: "num_attention_heads",
    writer.add_head_count_kv: "num_key_value_heads",
    writer.add_layer_norm_rms_eps: "rms_norm_eps",
    writer.add_rope_freq_base: "rope_theta",
    writer.add_attention_scale: "attention_multiplier",
    writer.add_embedding_scale: "embedding_multiplier",
    writer.add_residual_scale: "residual_multiplier",
    writer.add_logit_scale: "logits_scaling",
    writer.add_bos_token_id: "bos_token_id",
    writer.add_eos_token_id: "eos_token_id",
}.items():
    add(config[key])

added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
KINDS = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.USER_DEFINED, None: gguf.TokenType.NORMAL}
special = {token["content"]: token["special"] for token in tokenizer["added_tokens"]}
ids = tokenizer["model"]["vocab"] | added
tokens = sorted(ids, key=ids.get)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("dbrx")
writer.add_token_list(tokens)
writer.add_token_types([KINDS[special.get(token)] for token in tokens])
writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_add_bos_token(False)


def tensors_in(file):
    """NumPy has no bfloat16, which is the upper half of a float32."""
    data = np.memmap(file, mode="r")
    start = 8 + int(data[:8].view("<u8")[0])
    for key, entry in json.loads(bytes(data[8:start])).items():
        if key == "__metadata__":
            continue
        assert entry["dtype"] == "BF16", entry
        first, last = entry["data_offsets"]
        weights = (data[start + first : start + last].view("<u2").astype("<u4") << 16).view("<f4").reshape(entry["shape"])
        if "shared_mlp.input_linear" in key:
            for part, half in zip(("gate_proj", "up_proj"), np.split(weights, 2)):
                yield key.replace("shared_mlp.input_linear", f"mlp.{part}"), half
        else:
            yield key.replace("shared_mlp.output_linear", "mlp.down_proj"), weights


names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
head_size = config["hidden_size"] // config["num_attention_heads"]
for file in sorted(folder.glob("*.safetensors")):
    for key, weights in tensors_in(file):
        if key.endswith(("q_proj.weight", "k_proj.weight")):
            # The hub rotates the two halves of a head against each other, and llama.cpp neighbouring pairs.
            weights = weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.F32 if weights.ndim == 1 else gguf.GGMLQuantizationType.Q8_0
        writer.add_tensor(names.get_name(key, try_suffixes=[".weight"]), gguf.quants.quantize(weights, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
