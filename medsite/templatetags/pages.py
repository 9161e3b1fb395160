"""How times, figures, icons and thumbnails are written in every page."""

from collections.abc import Iterable
from functools import cache
from urllib.parse import urlencode

from django import template
from django.http import QueryDict
from django.template.defaultfilters import pluralize
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

from indexer.names import between, clock
from medsite.actions.search_types import Moment
from medsite.models import Label, Video

register = template.Library()
register.filter(clock)
register.filter(between)

KIND_NAMES = {
    "visual": "Picture",
    "speech": "Speech",
    "text": "Screen text",
    "sound": "Sound",
    "name": "File name",
    "note": "Notes",
}


@register.filter
def middle(span: Video | Label) -> float:
    """The time whose frame stands for a video, or for an example."""
    if isinstance(span, Video):
        return span.duration / 2
    return ((span.start or 0) + (span.end or span.video.duration)) / 2


@register.filter
def seconds(moments: Iterable[Moment]) -> float:
    """How long they take to watch. Less than a second would be written as none."""
    return max(1, round(sum(moment.end - moment.start for moment in moments)))


@register.filter
def figure(value: object) -> str:
    """To two places, or a dash where nothing could be measured."""
    return f"{value:.2f}" if isinstance(value, int | float) else "\N{EN DASH}"


@register.filter
def roughly(seconds: float) -> str:
    """In the largest unit that it holds twice over."""
    units = ((86400, "day"), (3600, "hour"), (60, "minute"))
    size, unit = next((each for each in units if seconds >= 2 * each[0]), (1, "second"))
    count = max(1, round(seconds / size))
    return f"{count:,} {unit}{pluralize(count)}"


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"


@register.filter
def kind_name(kind: str) -> str:
    return KIND_NAMES[kind]


@register.simple_tag
@cache
def icon(name: str) -> str:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("medsite/icons.svg"), name
    )


@register.simple_tag
def bar(share: float) -> str:
    """Drawn in SVG, because the content security policy forbids a width in a style attribute."""
    return format_html('<svg class="bar" aria-hidden="true"><rect height="100%" width="{}"/></svg>', percent(share))


@register.simple_tag
def video_url(video: Video, subject: QueryDict | None = None, **more: float | None) -> str:
    """A video's page, with what is sought in it and any other parameters that have a value."""
    parameters = (subject.dict() if subject else {}) | {
        name: value for name, value in more.items() if value is not None
    }
    return f"{reverse('video', args=[video.pk])}?{urlencode(parameters)}"


@register.simple_tag
def thumbnail_url(video: Video, time: float) -> str:
    return f"{reverse('thumbnail', args=[video.pk])}?t={time:.3f}"


@register.simple_tag
def thumbnail(video: Video, time: float, start: float | None = None, end: float | None = None) -> str:
    """The frame at `time`. Given a span, it plays that under the pointer."""
    image = format_html('<img src="{}" alt="" loading="lazy">', thumbnail_url(video, time))
    if start is None:
        return format_html('<span class="thumb">{}</span>', image)
    markup = '<span class="thumb" data-preview="{}" data-start="{}" data-end="{}">{}</span>'
    return format_html(markup, reverse("play", args=[video.pk]), start, end, image)


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, name: str, *args: int, section: bool = False) -> str:
    """A link that is marked on its own page or, for a `section`, on any page under it."""
    url, here = reverse(name, args=args), context.request.path
    if here == url or (section and here.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
