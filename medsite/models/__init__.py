"""What users and workers decide. What is measured from a video lives in the store."""

from medsite.models.accounts import Role, SignInLink, Token, User
from medsite.models.events import Codebook, ConceptRule, DetectorVersion, Event, Judgement, Label, Score, Verdict
from medsite.models.jobs import Job
from medsite.models.library import Correction, Folder, Library, Note, Video, VideoFile

__all__ = [
    "Codebook",
    "ConceptRule",
    "Correction",
    "DetectorVersion",
    "Event",
    "Folder",
    "Job",
    "Judgement",
    "Label",
    "Library",
    "Note",
    "Role",
    "Score",
    "SignInLink",
    "Token",
    "User",
    "Verdict",
    "Video",
    "VideoFile",
]
