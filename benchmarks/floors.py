"""The bare libraries, called once in a plain loop. Run as a program, each is a whole process."""

import email
import email.policy
import sys
from pathlib import Path


def decoded(raw):
    message = email.message_from_bytes(raw, policy=email.policy.default)
    return [part.get_content() for part in message.walk() if not part.is_multipart()]


def pdf_text(data):
    import pymupdf

    with pymupdf.open(stream=data) as document:
        return [page.get_text() for page in document]


def mails(folder):
    for path in sorted(folder.iterdir()):
        decoded(path.read_bytes())


def pdf(folder):
    pdf_text((folder / "text.pdf").read_bytes())


def scans(folder):
    import io

    import pymupdf
    import tesserocr
    from PIL import Image

    from foreread.workers.image.ocr import tessdata_dir

    with pymupdf.open(folder / "scanned.pdf") as document, tesserocr.PyTessBaseAPI(path=tessdata_dir()) as tesseract:
        for page in document:
            tesseract.SetImage(Image.open(io.BytesIO(document.extract_image(page.get_images()[0][0])["image"])))
            tesseract.GetUTF8Text()


def _whisper():
    from faster_whisper import WhisperModel

    from foreread.model.settings import Settings
    from foreread.pipeline.models.speech import ensure_model

    return WhisperModel(ensure_model(Settings()), compute_type="int8", cpu_threads=1)


def speech(folder, model=None):
    model = model or _whisper()
    for path in sorted(folder.iterdir()):
        print(*(phrase.text for phrase in model.transcribe(str(path), beam_size=1, temperature=0, vad_filter=True)[0]))


def default_speech(folder):
    model = _whisper()
    for path in sorted(folder.iterdir()):
        print(*(phrase.text for phrase in model.transcribe(str(path))[0]))


def batched_speech(folder):
    from faster_whisper import BatchedInferencePipeline

    speech(folder, BatchedInferencePipeline(_whisper()))


def scrolling(folder):
    import av
    import tesserocr
    from PIL import Image

    from foreread.workers.image.ocr import tessdata_dir

    with av.open(folder / "screen.mp4") as video, tesserocr.PyTessBaseAPI(path=tessdata_dir()) as tesseract:
        video.streams.video[0].thread_count = 1
        sum(1 for _ in video.decode())
        tesseract.SetImage(Image.open(folder / "page.png").convert("L"))
        tesseract.GetUTF8Text()


def panning(folder):
    from PIL import Image, ImageSequence

    with Image.open(folder / "pan.gif") as picture:
        for frame in ImageSequence.Iterator(picture):
            frame.convert("RGB")


if __name__ == "__main__":
    globals()[sys.argv[1]](Path(sys.argv[2]))
