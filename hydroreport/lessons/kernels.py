"""Keeps JupyterLab from gathering a kernel, of about 200 MB, for every lesson that was opened."""

from pathlib import PurePosixPath
from typing import Any

from jupyter_server.services.sessions.sessionmanager import SessionManager

from hydroreport.lessons.course import lesson_notebooks

_KEPT_LESSONS = 2


class CourseSessions(SessionManager):
    """When a notebook is opened, ends the kernels of all lessons but those that were used last.

    A lesson's kernel holds only the place of its sliders. No other notebook's is ever ended.
    """

    async def create_session(self, *arguments: Any, **keywords: Any) -> dict[str, Any]:
        names = lesson_notebooks()
        lessons = [
            session
            for session in await self.list_sessions()
            if PurePosixPath(session["path"]).name in names
        ]
        lessons.sort(key=lambda session: session["kernel"]["last_activity"])
        for session in lessons[:-_KEPT_LESSONS]:
            if session["kernel"]["execution_state"] != "busy":
                await self.delete_session(session["id"])
        return await super().create_session(*arguments, **keywords)
