from dataclasses import fields
from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, parsers, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from daylab.accounts.access import signed_in
from daylab.journal.forms import ChoicesForm
from daylab.journal.logs.importing import import_log
from daylab.journal.logs.matching import Action
from daylab.journal.logs.records import Choices, UnreadableLog
from daylab.journal.views import transfer


class ImportSerializer(serializers.Serializer[None]):
    """Each field but the file may also stand in the query string."""

    file = serializers.FileField(allow_empty_file=True, help_text="A Markdown or text log, or a zip of its repository.")
    dry_run = serializers.BooleanField(default=False, help_text="Only report what would happen.")
    log = serializers.CharField(required=False, help_text="The path of the log inside the zip.")
    date_order = serializers.CharField(required=False, help_text="`day_first` or `month_first`.")
    year = serializers.CharField(required=False, help_text="The year of the first date that has none.")
    start_date = serializers.CharField(required=False, help_text="Dates undated entries, one a day from this one.")
    repeats = serializers.CharField(required=False, help_text="`keep` or `merge` entries of one number.")


class ImportedPostSerializer(serializers.Serializer[None]):
    title = serializers.CharField(source="incoming.title")
    action = serializers.ChoiceField([action.value for action in Action])


class ImportedEntrySerializer(ImportedPostSerializer):
    round = serializers.IntegerField(source="incoming.round")
    day = serializers.IntegerField(source="incoming.day")
    last_day = serializers.IntegerField(source="incoming.last_day")
    date = serializers.DateField(source="incoming.date", allow_null=True)


class ReportSerializer(serializers.Serializer[object]):
    log = serializers.CharField(help_text="The file that was read as the log.")
    other_logs = serializers.ListField(child=serializers.CharField(), help_text="Other files that have entries.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Entries and posts, by action.")
    entries = ImportedEntrySerializer(many=True)
    posts = ImportedPostSerializer(many=True)
    projects = serializers.IntegerField(help_text="How many are new.")
    resources = serializers.IntegerField(help_text="How many are new.")
    files = serializers.IntegerField(help_text="How many are new or changed.")
    doubts = serializers.ListField(child=serializers.CharField())
    questions = serializers.DictField(child=serializers.CharField(), help_text="By the field that answers each.")
    warnings = serializers.ListField(child=serializers.CharField())


class ImportView(views.APIView):
    # The second takes the file as the whole body, which a client can stream.
    parser_classes = [parsers.MultiPartParser, parsers.FileUploadParser]

    @extend_schema(
        summary="Import a log", request={"multipart/form-data": ImportSerializer}, responses=ReportSerializer
    )
    def post(self, request: Request) -> Response:
        body: Any = request.data
        sent = ImportSerializer(data=dict([*request.query_params.items(), *body.items()]))
        sent.is_valid(raise_exception=True)
        form = ChoicesForm({field.name: sent.validated_data.get(field.name) for field in fields(Choices)})
        if not form.is_valid():
            raise exceptions.ValidationError({name: list(map(str, errors)) for name, errors in form.errors.items()})
        file, dry_run = sent.validated_data["file"], sent.validated_data["dry_run"]
        try:
            report = import_log(
                owner=signed_in(request), stream=file, name=file.name, choices=form.choices(), dry_run=dry_run
            )
        except UnreadableLog as error:
            raise exceptions.ParseError(str(error)) from None
        return Response(ReportSerializer(report).data)


class ExportView(views.APIView):
    @extend_schema(
        summary="Export the journal as a zip",
        parameters=[OpenApiParameter("public_only", bool, description="Leave out what is not public.")],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request) -> FileResponse:
        return transfer.export(request)
