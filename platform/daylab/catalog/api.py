from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request

from daylab.accounts.access import signed_in
from daylab.catalog import views
from daylab.catalog.models import Lab


class ExerciseSerializer(serializers.Serializer[None]):
    name = serializers.CharField(help_text="The function or variable that is graded.")
    title = serializers.CharField()
    max_score = serializers.FloatField(source="points")


class LabSerializer(serializers.ModelSerializer[Lab]):
    days = serializers.ListField(child=serializers.IntegerField())
    exercises = ExerciseSerializer(many=True)
    version = serializers.CharField(source="version.digest", help_text="A hash of the lab's files.")
    starter = serializers.HyperlinkedIdentityField("api-lab-starter", lookup_field="slug")

    class Meta:
        model = Lab
        fields = [
            *("slug", "title", "summary", "track", "days", "minutes", "runtime"),
            *("max_score", "exercises", "version", "starter"),
        ]


@extend_schema_view(list=extend_schema(summary="List the labs"), retrieve=extend_schema(summary="Describe a lab"))
class LabViewSet(viewsets.ReadOnlyModelViewSet[Lab]):
    queryset = Lab.objects.none()  # For the schema.
    serializer_class = LabSerializer
    lookup_field = "slug"
    lookup_value_regex = r"[-\w]+"
    filterset_fields = ["track", "runtime"]

    def get_queryset(self) -> QuerySet[Lab]:
        return Lab.objects.visible_to(signed_in(self.request)).select_related("version")

    @extend_schema(
        summary="Download the starter notebook", responses={(200, "application/octet-stream"): OpenApiTypes.BINARY}
    )
    @action(detail=True)
    def starter(self, request: Request, slug: str) -> FileResponse:
        return views.starter(request, slug)
