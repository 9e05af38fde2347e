"""Checks the image networks against the same models run from Python, and times both.

    cargo build --release -p perception-bench-networks --features burn
    python benches/peers/networks.py [yolox] [osnet] [detr] [mask-rcnn]

Without arguments it runs the first two, which need onnxruntime, Pillow and OpenCV. The others need
torch, torchvision, transformers, timm and onnx. A disagreement ends the run with an error.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import side_by_side as bench

# isort: split
import numpy as np
from PIL import Image

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

FRAMES = sorted(bench.data("kitti-tracking/image_02/0016").glob("*.png"))
BILINEAR = Image.Resampling.BILINEAR
MEAN = np.array([123.675, 116.28, 103.53], np.float32)
DEVIATION = np.array([58.395, 57.12, 57.375], np.float32)
# Every label is reported under its number, and nothing is merged.
LABELS = [str(label) for label in range(91)]
RAW: dict[str, Any] = {"classes": LABELS, "max_overlap": 1.0, "tiles": 0}


def session(model: Path) -> Any:
    import onnxruntime  # Only once its telemetry is off.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options)


def ours(model: object, image: Path, repeats: int, settings: dict[str, Any]) -> Any:
    return bench.run_json("image-networks", "detect", model, image, repeats, json.dumps(settings))


def report_overhead(case: str, ms: dict[str, float]) -> None:
    share = ms["total"] / ms["network"] - 1
    print(f"{case}: the network takes {ms['network']:.4g} ms, and our work adds {share:.1%}")


def agree(name: str, found: list[Any], reference: list[Any], pixels: float, score: float) -> None:
    """Pairs each reference (box, score, label[, mask]) with our nearest box of that label."""
    assert len(found) == len(reference) > 0, f"{name}: {len(found)} boxes for {len(reference)}"
    box_gap, score_gap, mask_iou = 0.0, 0.0, []
    for box, their_score, label, *mask in reference:
        alike = [one for one in found if one["class"] == str(label)]
        own = min(alike, key=lambda one: np.abs(one["box"] - box).max())
        box_gap = max(box_gap, np.abs(own["box"] - box).max())
        score_gap = max(score_gap, abs(own["score"] - their_score))
        if mask:
            own_pixels = {(y, x) for x, y in own["mask"]}
            their_pixels = set(map(tuple, np.argwhere(mask[0]).tolist()))
            mask_iou.append(len(own_pixels & their_pixels) / len(own_pixels | their_pixels))
    masks = f", mask IoU at least {min(mask_iou):.4f}" if mask_iou else ""
    print(f"{name}: {len(found)} boxes within {box_gap:.2g} px, scores {score_gap:.2g}{masks}")
    assert box_gap < pixels and score_gap < score and min(mask_iou, default=1) > 0.97


def clipped(boxes: np.ndarray, image: Image.Image) -> np.ndarray:
    return np.clip(boxes, 0, image.size * 2)


def yolox(folder: Path) -> None:
    import cv2

    cv2.setNumThreads(1)
    model = bench.data("models/yolox_nano.onnx")
    network = session(model)
    cells = np.array([(x, y, s) for s in (8, 16, 32) for y, x in np.ndindex(416 // s, 416 // s)])

    def detect(square: np.ndarray) -> list[Any]:
        planes = square.transpose(2, 0, 1)[None, ::-1].astype("f4")
        rows = network.run(None, {"images": planes})[0][0]
        scores = rows[:, 4:5] * rows[:, 5:]
        labels, scores = scores.argmax(1), scores.max(1)
        sizes = np.exp(rows[:, 2:4]) * cells[:, 2:]
        corners = (rows[:, :2] + cells[:, :2]) * cells[:, 2:] - sizes / 2
        boxes = np.clip(np.hstack([corners, corners + sizes]), 0, 416)
        spans = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])
        kept = cv2.dnn.NMSBoxesBatched(spans, scores, labels, 0.3, 0.45)  # type: ignore[arg-type]
        return [(boxes[index], scores[index], labels[index]) for index in kept]

    for frame in FRAMES:
        tile = Image.open(frame).crop((150, 0, 520, 370))
        tile.save(folder / "tile.png")
        found = detect(np.asarray(tile.resize((416, 416), BILINEAR)))
        settings = {"classes": LABELS[:80]}
        reference = [(box * 370 / 416, score, label) for box, score, label in found]
        agree("YOLOX", ours(model, folder / "tile.png", 1, settings)["found"], reference, 1, 0.02)

    pixels = np.asarray(Image.open(FRAMES[0]))
    tiles = [pixels[:, left : left + 370] for left in (0, 285, 569, 854)]
    peer_ms = bench.best_ms(lambda: [detect(cv2.resize(tile, (416, 416))) for tile in tiles], 15)
    ms = ours(model, FRAMES[0], 15, {})["ms"]
    bench.report("YOLOX-nano, 4 tiles", ms["total"], "onnxruntime, OpenCV", peer_ms)
    report_overhead("YOLOX-nano, 4 tiles", ms)


def osnet(_: Path) -> None:
    model = bench.data("models/osnet_x0_25_msmt17.onnx")
    network, image = session(model), Image.open(FRAMES[0])
    rows = map(str.split, bench.data("kitti-tracking/label_02/0016.txt").read_text().splitlines())
    people = (row for row in rows if row[0] == "2" and row[2] == "Pedestrian")
    boxes: list[Any] = [tuple(map(float, row[6:10])) for row in people]

    def embed() -> np.ndarray:
        crops = np.array([image.resize((128, 256), BILINEAR, box) for box in boxes])
        batch = ((crops - MEAN) / DEVIATION).transpose(0, 3, 1, 2)
        embeddings = network.run(None, {"input": batch})[0]
        return embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)

    own = bench.run_json("image-networks", "embed", model, FRAMES[0], 30, json.dumps(boxes))
    cosine = (embed() * own["embeddings"]).sum(1).min()
    print(f"OSNet: {len(boxes)} crops, cosine at least {cosine:.6f}")
    assert cosine > 0.9995
    case = f"OSNet, {len(boxes)} crops"
    bench.report(case, own["ms"]["total"], "onnxruntime, Pillow", bench.best_ms(embed, 30))
    report_overhead(case, own["ms"])


def detr(folder: Path) -> None:
    import torch
    from transformers import DetrForObjectDetection, DetrImageProcessor

    name, settings = "facebook/detr-resnet-50", RAW | {"min_score": 0.9}
    network = DetrForObjectDetection.from_pretrained(name)
    processor = DetrImageProcessor.from_pretrained(name)

    def detect(image: Image.Image) -> list[Any]:
        with torch.inference_mode():
            answers = network(**processor(images=image, return_tensors="pt"))
        found = processor.post_process_object_detection(answers, 0.9, [image.size[::-1]])[0]
        boxes = clipped(found["boxes"].numpy(), image)
        return list(zip(boxes, found["scores"].tolist(), found["labels"].tolist(), strict=True))

    for frame in FRAMES:
        # At the size that DETR takes, no rounding in either resizer hides or fakes a difference.
        sized = Image.open(frame).resize((1333, 403), BILINEAR)
        sized.save(folder / "sized.png")
        found = ours(name, folder / "sized.png", 1, settings)["found"]
        agree("DETR, not resized", found, detect(sized), 0.05, 0.001)
        # That rounding can move a score across the threshold, so ours is cut by rank instead.
        own, reference = ours(name, frame, 2, RAW | {"min_score": 0.5}), detect(Image.open(frame))
        agree("DETR", own["found"][: len(reference)], reference, 3, 0.05)
    peer_ms = bench.best_ms(lambda: detect(Image.open(FRAMES[-1])), 2)
    bench.report("DETR, one frame", own["ms"]["total"], "transformers", peer_ms)


def mask_rcnn(folder: Path) -> None:
    """A real torchvision export, with random weights: it checks the plumbing, not accuracy."""
    import torch
    from torchvision.models.detection import maskrcnn_resnet50_fpn

    torch.manual_seed(0)
    limits = {"rpn_post_nms_top_n_test": 50, "box_detections_per_img": 10, "box_score_thresh": 0.0}
    network = maskrcnn_resnet50_fpn(weights_backbone=None, min_size=320, **limits)
    picture = Image.open(FRAMES[0]).crop((200, 50, 680, 370))
    picture.save(folder / "picture.png")
    image = torch.from_numpy(np.asarray(picture).transpose(2, 0, 1) / np.float32(255))
    with torch.no_grad():
        # Statistics of a real image keep random activations in range.
        for _ in range(40):
            network.backbone(network.transform.normalize(image)[None, :, ::2, ::2])
        network.eval()
        found = {key: value.numpy() for key, value in network([image])[0].items()}
    model = folder / "mask-rcnn.onnx"
    axes = {"image": {1: "height", 2: "width"}}
    example = ([torch.rand(3, 330, 400)],)
    torch.onnx.export(
        network, example, model, input_names=["image"], dynamic_axes=axes, dynamo=False
    )

    own = ours(model, folder / "picture.png", 2, RAW | {"min_score": 0.0})
    parts = (found["boxes"], found["scores"], found["labels"], found["masks"][:, 0] > 0.5)
    agree("Mask R-CNN", own["found"], list(zip(*parts, strict=True)), 0.1, 0.001)
    report_overhead("Mask R-CNN", own["ms"])


CHECKS = {"yolox": yolox, "osnet": osnet, "detr": detr, "mask-rcnn": mask_rcnn}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for check in sys.argv[1:] or ["yolox", "osnet"]:
            CHECKS[check](Path(scratch))
