"""Writes siglip_reference.npz: the vectors that the converted model must match.

    python -m tests.indexer.siglip_reference

It needs torch, transformers and scikit-learn, in an environment of their own, with ffmpeg-python.
"""

from pathlib import Path

import numpy as np

from tests.media import draw

FILE = Path(__file__).with_suffix(".npz")
TEXTS = (
    "dog",
    "A man is Changing a flat tire beside the road.",
    "zwölf Boxkämpfer jagen Viktor",
    "誕生日のケーキ 🎂",
    " ".join(["a long and winding road"] * 20),
)


def pictures():
    from sklearn.datasets import load_sample_images

    photographs = load_sample_images().images
    dark, upright = photographs[0] // 6, photographs[1][:, 200:440]
    return [*photographs, dark, upright, draw("house"), draw("moon", (160, 90), "GOOD NIGHT")]


def main():
    from transformers import AutoModel, AutoProcessor

    name = "google/siglip2-base-patch16-224"
    model, prepare = AutoModel.from_pretrained(name).requires_grad_(False), AutoProcessor.from_pretrained(name)
    padding = {"padding": "max_length", "max_length": 64, "truncation": True}
    texts = [text.lower() for text in TEXTS]
    output = model(**prepare(images=pictures(), text=texts, return_tensors="pt", **padding))
    np.savez(FILE, pictures=output.image_embeds.half().numpy(), texts=output.text_embeds.half().numpy())


if __name__ == "__main__":
    main()
