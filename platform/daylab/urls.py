from allauth.account.decorators import secure_admin_login
from csp.decorators import csp_update
from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from daylab.catalog.api import LabViewSet
from daylab.health import healthz
from daylab.submissions.api import LabSubmissionsView, SubmissionViewSet

admin.site.site_header = admin.site.site_title = "Daylab admin"
admin.site.index_title = "Overview"
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]  # The throttled one.

router = SimpleRouter()
router.register("labs", LabViewSet, "api-lab")
router.register("submissions", SubmissionViewSet, "api-submission")
api_docs = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="api-schema")
)
api = [
    *router.urls,
    path("labs/<slug:slug>/submissions/", LabSubmissionsView.as_view(), name="api-lab-submissions"),
    path("journal/", include("daylab.journal.api.urls")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", api_docs, name="api-docs"),
]

urlpatterns = [
    path("", include("daylab.dashboard.urls")),
    path("", include("daylab.journal.urls")),
    path("", include("daylab.submissions.urls")),
    path("", include("daylab.catalog.urls")),
    path("", include("daylab.accounts.urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", include(api)),
    path("healthz", healthz),
]
