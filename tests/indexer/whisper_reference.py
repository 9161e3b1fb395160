"""Writes whisper_reference.npz: a spoken sentence, and what the converted model must make of it.

    python -m tests.indexer.whisper_reference

It needs espeak-ng, and torch, transformers and scipy in an environment of their own.
"""

from pathlib import Path

import numpy as np

from indexer.sound import RATE
from tests.voices import TIRE, track

FILE = Path(__file__).with_suffix(".npz")
POSITIONS = slice(0, 300, 15)  # of the encoder's 1,500: the speech, and some of the silence after it
SCALE = 2**12
PROMPT = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]


def main():
    import torch
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    name = "openai/whisper-base"
    model = WhisperForConditionalGeneration.from_pretrained(name, attn_implementation="eager").requires_grad_(False)
    prepare = WhisperProcessor.from_pretrained(name)
    sound = np.round(track({0.25: TIRE}, 4.5) * SCALE).astype(np.int16)  # kept, since voices change between releases
    features = prepare(sound / SCALE, sampling_rate=RATE, return_tensors="pt").input_features

    heard = model.generate(features, language="en", task="transcribe", return_token_timestamps=True)
    spoken = heard["sequences"][0] < prepare.tokenizer.eos_token_id
    tokens = heard["sequences"][0][spoken]
    prompt = torch.tensor(prepare.tokenizer.convert_tokens_to_ids(PROMPT))
    output = model(features, decoder_input_ids=torch.cat([prompt, tokens])[None])
    chances = output.logits[0, len(PROMPT) - 1 : -1].softmax(-1)[range(len(tokens)), tokens]
    np.savez_compressed(
        FILE,
        sound=sound,
        encoded=output.encoder_last_hidden_state[0, POSITIONS].half().numpy(),
        tokens=[prepare.tokenizer.decode(token) for token in tokens],
        chances=chances.numpy(),
        ends=heard["token_timestamps"][0][spoken].numpy(),
    )


if __name__ == "__main__":
    main()
