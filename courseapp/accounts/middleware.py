from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control

from courseapp.refusals import from_script, refuse


class SigninRequiredMiddleware(LoginRequiredMiddleware):
    """Scripts get a 401, not a redirect, also when another person has signed in since their page
    was loaded: one person's open tab must not write to another's account."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: tuple[Any, ...],
        view_kwargs: dict[str, Any],
    ) -> HttpResponseBase | None:
        if from_script(request) and request.headers["X-Page-User"] != str(request.user.pk):
            return refuse(request, "You are signed out. Sign in again in another tab.", 401)
        return super().process_view(request, view_func, view_args, view_kwargs)

    def process_response(self, _: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # Pages are personal, and Back must not bring an older draft than the saved one.
        if "Cache-Control" not in response:
            patch_cache_control(response, no_store=True)
        return response
