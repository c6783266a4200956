from django.urls import path
from rest_framework.routers import SimpleRouter

from daylab.journal.api import resources, transfer
from daylab.journal.views.transfer import takes_an_archive

router = SimpleRouter()
router.register("entries", resources.EntryViewSet, "api-entry")
router.register("posts", resources.PostViewSet, "api-post")
router.register("projects", resources.ProjectViewSet, "api-project")
router.register("resources", resources.ResourceViewSet, "api-resource")
router.register("files", resources.AttachmentViewSet, "api-file")

urlpatterns = [
    *router.urls,
    path("settings/", resources.SettingsView.as_view()),
    path("import/", takes_an_archive(transfer.ImportView.as_view())),
    path("export/", transfer.ExportView.as_view()),
]
