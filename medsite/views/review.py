"""The review queue, which gathers labels, and the blind review, which measures the recountings."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from medsite.actions import blind_review, events
from medsite.actions.review import review_queue
from medsite.forms import valid
from medsite.forms.events import AnswerForm, JudgementForm, QueueForm
from medsite.forms.search import only
from medsite.models import Role
from medsite.views.base import SignedIn, needs
from medsite.views.events import event_or_404

MOST_SKIPPED = 200  # they travel in the address


@needs(Role.EDITOR)
def queue(request: HttpRequest, event_id: int) -> HttpResponse:
    event, asked = event_or_404(event_id), valid(QueueForm(request.GET))
    context: dict[str, object] = {"event": event, "last": event.labels.filter(video=asked["last"], start=None).first()}
    if questions := review_queue(event, 1, asked["skip"]):
        (question,) = questions
        skipping = QueryDict(mutable=True)
        skipping.setlist("skip", [*asked["skip"][-MOST_SKIPPED:], str(question.video.pk)])
        context |= {"question": question, "skipping": skipping.urlencode()}
    return render(request, "review/queue.html", context)


@needs(Role.EDITOR)
@require_POST
def answer(request: HttpRequest, event_id: int) -> HttpResponse:
    event, given = event_or_404(event_id), valid(AnswerForm(request.POST))
    onward = only(request.GET, ("skip",))
    if given["kind"]:
        events.label(event, given["video"], given["kind"])
        onward["last"] = given["video"].pk
    else:
        events.unlabel(event, given["video"])
    return redirect(f"{reverse('review', args=[event_id])}?{onward.urlencode()}")


@needs(Role.EDITOR)
def blind(request: SignedIn, event_id: int) -> HttpResponse:
    """The report, or with `?start` the next trial: the judge's clock runs from the moment that it is shown."""
    event = event_or_404(event_id)
    trial = blind_review.next_trial(event, request.user)
    if trial and "start" in request.GET:
        return render(request, "review/trial.html", {"event": event, "trial": trial, "ratings": blind_review.RATINGS})
    context = {"event": event, "trial": trial, "report": blind_review.blind_report(event)}
    return render(request, "review/blind.html", context)


@needs(Role.EDITOR)
@require_POST
def judge(request: SignedIn, event_id: int) -> HttpResponse:
    blind_review.judge_video(event_or_404(event_id), judge=request.user, **valid(JudgementForm(request.POST)))
    return redirect(f"{reverse('blind-review', args=[event_id])}?start")
