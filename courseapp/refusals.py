"""Saying no, in words: as a page to a person, as plain text to one of our scripts."""

from typing import TypeVar

import msgspec
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

T = TypeVar("T")


class Refusal(Exception):
    """Raised by an action that will not do what was asked. Nothing has been stored."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refuse(request, str(error), error.status) if isinstance(error, Refusal) else None


def from_script(request: HttpRequest) -> bool:
    """Our scripts say, with each request, whose page they run in."""
    return "X-Page-User" in request.headers


def json_body(request: HttpRequest, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(request.body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"The request could not be read: {error}") from None


def refuse(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if from_script(request):
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    return render(request, "refusal.html", {"message": message}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20
        return refuse(request, f"That is larger than the limit of {limit} MB for a request.", 413)
    return refuse(request, "The server could not read that request.", 400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, "Only the staff of this class can see that.", 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, "There is no such page, or it is in a class that you are not in.", 404)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(request, "This page is out of date, or cookies are off. Reload it.", 403)
