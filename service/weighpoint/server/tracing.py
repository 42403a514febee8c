"""OpenTelemetry, opt-in: one span for each request, with nothing in it that the client wrote."""

from opentelemetry import propagate, trace
from starlette.types import ASGIApp, Receive, Scope, Send

from weighpoint.errors import WeighpointError


class Tracing:
    """Configured by the standard `OTEL_*` variables. Stock instrumentation would record URLs and exceptions."""

    def __init__(self, app: ASGIApp) -> None:
        try:
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.resources import OTELResourceDetector, Resource
            from opentelemetry.sdk.trace import TracerProvider
            from opentelemetry.sdk.trace.export import BatchSpanProcessor
        except ModuleNotFoundError:
            raise WeighpointError('WEIGHPOINT_TRACING needs the tracing extra: pip install ".[tracing]"') from None
        resource = Resource.create({"service.name": "weighpoint"}).merge(OTELResourceDetector().detect())
        self.app, self.provider = app, TracerProvider(resource=resource)
        self.provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        self.tracer = self.provider.get_tracer("weighpoint")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        parent = propagate.extract({"traceparent": dict(scope["headers"]).get(b"traceparent", b"").decode("latin-1")})
        span = self.tracer.start_span("request", parent, trace.SpanKind.SERVER)
        try:
            await self.app(scope, receive, send)
        finally:
            method, route, status = scope["method"], scope.get("route_label", "other"), scope.get("status", 0)
            span.update_name(f"{method} {route}")
            span.set_attributes(
                {"http.request.method": method, "http.route": route, "http.response.status_code": status}
            )
            if status >= 500:
                span.set_status(trace.StatusCode.ERROR)
            span.end()
