package io.secstream.history.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.HistoryRoute.Standing;
import io.secstream.protocol.internal.wire.Found;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns HTTP requests into the service's calls. A long answer is sent while it is made. */
final class HistoryHandler extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(HistoryHandler.class);

  /** Anybody can make a recipient's pass. */
  private static final int RECIPIENTS_BYTES = 1 << 20;

  private static final int OWNERS_BYTES = 64 << 20;
  private static final int PIECE_BYTES = 64 << 10;

  private final HistoryService service;
  private final Doorkeeper doorkeeper;

  HistoryHandler(HistoryService service, Doorkeeper doorkeeper) {
    this.service = service;
    this.doorkeeper = doorkeeper;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    // A call may work for longer than a silent connection is given.
    request.addIdleTimeoutListener(timeout -> false);
    response
        .getHeaders()
        .put(HttpHeader.CACHE_CONTROL, "no-store")
        .put("X-Content-Type-Options", "nosniff");
    ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    try {
      answer(request, response, unsent);
    } catch (UncheckedIOException e) {
      done.failed(e.getCause());
      return true;
    } catch (RuntimeException e) {
      refuse(refusalFor(e), response, unsent);
    }
    response.write(true, ByteBuffer.wrap(unsent.toByteArray()), done);
    return true;
  }

  private void answer(Request request, Response response, ByteArrayOutputStream unsent) {
    String path = Request.getPathInContext(request);
    if (HttpMethod.GET.is(request.getMethod()) && path.equals("/health")) {
      sendText(200, "ok", response, unsent);
      return;
    }
    HistoryService.Endpoint endpoint =
        service
            .endpoint(path)
            .filter(found -> HttpMethod.POST.is(request.getMethod()))
            .orElseThrow(
                () ->
                    Problem.NOT_FOUND.because(
                        "this is a SecStream history service, and it has no such call"));
    Bearer bearer =
        doorkeeper.admit(request.getHeaders().get(HttpHeader.AUTHORIZATION), endpoint.route());
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/x-protobuf");
    try {
      endpoint
          .answering()
          .answer(
              bearer,
              bodyOf(request, bearer),
              message -> {
                unsent.writeBytes(
                    endpoint.route().equals(HistoryRoute.SELECT)
                        ? delimited(message)
                        : message.toByteArray());
                if (unsent.size() >= PIECE_BYTES && endpoint.route().equals(HistoryRoute.SELECT)) {
                  send(unsent, response);
                }
              });
    } catch (InvalidProtocolBufferException e) {
      throw Problem.INVALID.because(
          "the body is no request for '" + endpoint.route().name() + "'", e);
    }
  }

  private static byte[] bodyOf(Request request, Bearer bearer) {
    int limit = bearer.standing() == Standing.RECIPIENT ? RECIPIENTS_BYTES : OWNERS_BYTES;
    try {
      byte[] body = Content.Source.asInputStream(request).readNBytes(limit + 1);
      if (body.length > limit) {
        throw Problem.INVALID.because(
            "the history service takes at most " + limit + " bytes in a call");
      }
      return body;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void send(ByteArrayOutputStream unsent, Response response) {
    try {
      Content.Sink.write(response, false, ByteBuffer.wrap(unsent.toByteArray()));
      unsent.reset();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Once a run of messages has begun, only its last can say that it failed. */
  private static void refuse(
      HistoryException refusal, Response response, ByteArrayOutputStream unsent) {
    String reason = String.valueOf(refusal.getMessage());
    unsent.reset();
    if (response.isCommitted()) {
      unsent.writeBytes(delimited(Found.newBuilder().setFailure(reason).build()));
    } else {
      sendText(refusal.problem().status(), reason, response, unsent);
    }
  }

  private static HistoryException refusalFor(RuntimeException problem) {
    if (problem instanceof HistoryException refusal) {
      LOG.info(
          "Refused a call: {}",
          refusal.problem(),
          refusal.isWrongCall() ? null : refusal.getCause());
      return refusal;
    } else if (problem instanceof FormatException
        || problem instanceof InvalidKeyMaterialException) {
      return Problem.INVALID.because(String.valueOf(problem.getMessage()), problem);
    }
    LOG.error("A call failed", problem);
    return Problem.FAILED.because("the history service failed unexpectedly; its log says why");
  }

  private static void sendText(
      int status, String text, Response response, ByteArrayOutputStream unsent) {
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain; charset=utf-8");
    unsent.writeBytes((text + "\n").getBytes(UTF_8));
  }

  private static byte[] delimited(MessageLite message) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      message.writeDelimitedTo(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
