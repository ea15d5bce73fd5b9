"""Failures as RFC 9457 problems."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import Field, ValidationError
from starlette.exceptions import HTTPException

from rankfold.problems import Problem, Refused, Unavailable
from rankfold.record import Record

RETRY_AFTER_SECONDS = 1


class ProblemDocument(Record):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    problems: tuple[Problem, ...] = ()  # of a refused file, by line
    # Seconds; over HTTP also the header Retry-After.
    retry_after: int | None = Field(default=None, exclude_if=lambda seconds: seconds is None)


def problem_of(error: Exception) -> ProblemDocument:
    status, detail = 500, "Rankfold failed; the operator's log says why"
    if isinstance(error, Refused | Unavailable):
        status, detail = error.status, str(error)
    elif isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError | ValidationError):
        status, detail = 422, "; ".join(map(_fault, error.errors()))
    return ProblemDocument(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=detail.encode(errors="replace").decode(),
        problems=getattr(error, "problems", ()),
        retry_after=RETRY_AFTER_SECONDS if status in (429, 503) else None,
    )


def _fault(fault: Mapping[str, Any]) -> str:
    place = ".".join(str(part) for part in fault["loc"] if part not in ("body", "query", "path"))
    return f"{place}: {fault['msg']}".removeprefix(": ")


def problem_response(_: Request, error: Exception) -> JSONResponse:
    problem = problem_of(error)
    headers = dict(getattr(error, "headers", None) or {})
    if problem.retry_after:
        headers["Retry-After"] = str(problem.retry_after)
    if problem.status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    body = problem.model_dump(mode="json")
    return JSONResponse(body, problem.status, headers, "application/problem+json")


def add_problem_handlers(application: FastAPI) -> None:
    for kind in (Refused, Unavailable, HTTPException, RequestValidationError, Exception):
        application.add_exception_handler(kind, problem_response)
