from django.urls import URLPattern, include, path

from daylab.journal.views import editor, entries, files, posts, profile, shelves, transfer


def _shelf(kind: str) -> list[URLPattern]:
    return [
        path(f"{kind}s/new/", shelves.write, {"kind": kind}, name=f"new-{kind}"),
        path(f"{kind}s/<int:pk>/", shelves.write, {"kind": kind}, name=f"edit-{kind}"),
        path(f"{kind}s/<int:pk>/delete/", shelves.delete, {"kind": kind}, name=f"delete-{kind}"),
    ]


_OWN = [
    path("", entries.log, name="log"),
    path("today/", entries.today, name="today"),
    path("entries/new/", entries.write, name="new-entry"),
    path("entries/chosen/", entries.act_on_chosen, name="chosen-entries"),
    path("entries/<int:pk>/", entries.write, name="edit-entry"),
    path("entries/<int:pk>/delete/", entries.delete, name="delete-entry"),
    path("posts/", posts.posts, name="posts"),
    path("posts/new/", posts.write, name="new-post"),
    path("posts/<int:pk>/", posts.write, name="edit-post"),
    path("posts/<int:pk>/delete/", posts.delete, name="delete-post"),
    path("drafts/<slug:key>/", editor.keep_draft, name="keep-draft"),
    path("projects/", shelves.projects, name="projects"),
    *_shelf("project"),
    path("resources/", shelves.resources, name="resources"),
    *_shelf("resource"),
    path("files/", files.files, name="files"),
    path("files/new/", editor.attach, name="attach"),
    path("files/<int:pk>/delete/", files.delete, name="delete-file"),
    path("settings/", profile.settings, name="journal-settings"),
    path("settings/travel/", profile.travel, name="travel"),
    path("import/", transfer.upload, name="transfer"),
    path("import/preview/", transfer.preview, name="import-preview"),
    path("export/", transfer.export, name="export"),
]
_SHARED = [
    path("", profile.profile, name="profile"),
    path("feed.atom", profile.feed, name="feed"),
    path("log/<int:pk>/", entries.show, name="entry"),
    path("days/<int:round_number>/<int:day>/", entries.show_day, name="day"),
    path("posts/<str:slug>/", posts.show, name="post"),
    path("projects/<int:pk>/", shelves.show_project, name="project"),
    path("files/<path:path>", files.serve, name="attachment"),
    path("notebooks/<path:path>", files.notebook, name="notebook"),
]
urlpatterns = [path("journal/", include(_OWN)), path("u/<str:username>/", include(_SHARED))]
