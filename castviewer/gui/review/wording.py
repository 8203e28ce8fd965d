"""What the review says."""

from castviewer.clock import clock_text, duration_text
from castviewer.gui.look.wording import counted
from castviewer.people.review.questions import Candidate, Question, Queue
from castviewer.project.records import Person


def title(question: Question) -> str:
    name = question.person.name
    if question.is_pair:
        return "Are these the same person?"
    return f"Is this {name}?" if len(question.candidates) == 1 else f"Which of these are {name}?"


def advice(question: Question) -> str:
    at_stake = f"About {duration_text(question.stake)} of screen time is at stake."
    if len(question.candidates) == 1:
        return at_stake
    return f"If only some are, click them or press their numbers. {at_stake}"


def person_caption(person: Person) -> str:
    return f"{person.name}  ·  {duration_text(person.screen_time)} in {counted(len(person.tracks), 'track')}"


def candidate_caption(candidate: Candidate) -> str:
    if candidate.owner and candidate.is_somebody:
        return person_caption(candidate.owner)
    track = candidate.tracks[0]
    return (
        f"{'Doubtful' if candidate.owner else 'Extra'}  ·  {duration_text(track.duration)} at {clock_text(track.start)}"
    )


def warning(candidate: Candidate) -> str:
    return f"In one frame with them at {clock_text(candidate.shared.time)}" if candidate.shared else ""


def choices(question: Question, picked: int) -> tuple[str, str]:
    """What yes and no would say."""
    if question.is_pair:
        return "Same Person", "Different People"
    if len(question.candidates) == 1:
        return "Yes", "No"
    if not picked:
        return "All Are", "None Is"
    these = "This One" if picked == 1 else f"These {picked}"
    return f"Only {these}", f"All but {these}"


def progress(queue: Queue | None, answered: int) -> str:
    parts = [f"{answered} answered"] if answered else []
    if queue and queue.questions:
        doubt = f"about {duration_text(queue.stake)} in doubt"
        parts.append(f"Little is left to gain: {doubt}" if queue.is_little_left else doubt.capitalize())
    return "  ·  ".join(parts)
