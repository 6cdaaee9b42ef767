package io.secstream.keymanager.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.MessageLite;
import io.secstream.keymanager.internal.service.Caller;
import io.secstream.keymanager.internal.service.KeyService;
import io.secstream.keymanager.internal.store.KeyStoreException;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns HTTP requests into the service's calls. No thread waits for a slow body or for news. */
final class CallHandler extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(CallHandler.class);

  private final KeyService service;

  CallHandler(KeyService service) {
    this.service = service;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    // An operator's command may take longer than a silent connection is given.
    request.addIdleTimeoutListener(timeout -> false);
    Exchange exchange = new Exchange(request, response, done);
    exchange.guarded(exchange::begin);
    return true;
  }

  private final class Exchange {
    private final Request request;
    private final Response response;
    private final Callback done;

    Exchange(Request request, Response response, Callback done) {
      this.request = request;
      this.response = response;
      this.done = done;
    }

    /** The caller is checked first, so that a stranger's body is never held in memory. */
    void begin() {
      if (HttpMethod.GET.is(request.getMethod())
          && Request.getPathInContext(request).equals("/health")) {
        send(200, "text/plain; charset=utf-8", "ok\n".getBytes(UTF_8));
        return;
      }
      KeyService.Endpoint endpoint =
          service
              .endpoint(Request.getPathInContext(request))
              .filter(found -> HttpMethod.POST.is(request.getMethod()))
              .orElseThrow(
                  () ->
                      Reason.NOT_FOUND.because(
                          "this is a SecStream key manager, and it has no such call; operators reach its console with 'secstream console'"));
      service.authorize(endpoint.route(), certificate());
      if (request.getLength() > endpoint.route().maxBytes()) {
        throw endpoint.route().tooLarge();
      }
      Content.Source.asByteArrayAsync(
          request,
          endpoint.route().maxBytes(),
          Promise.Invocable.from(
              Invocable.InvocationType.BLOCKING,
              body -> guarded(() -> answer(endpoint, body, /* mayHoldBack= */ true)),
              problem ->
                  refuse(
                      problem instanceof IllegalStateException
                          ? endpoint.route().tooLarge()
                          : Reason.INVALID.because("the body broke off"))));
    }

    private void answer(KeyService.Endpoint endpoint, byte[] body, boolean mayHoldBack) {
      // Again, since the caller may have been revoked while its body or its news was awaited.
      Caller caller = service.authorize(endpoint.route(), certificate());
      List<CompletableFuture<?>> news = new ArrayList<>(1);
      MessageLite answer =
          endpoint.answering().answer(caller, body, mayHoldBack ? news::add : null);
      if (!news.isEmpty()) {
        Executor threads = request.getContext();
        var unused =
            news.get(0)
                .thenRunAsync(
                    () -> guarded(() -> answer(endpoint, body, /* mayHoldBack= */ false)), threads);
        return;
      }
      if (caller.shouldRenew()) {
        response.getHeaders().put(Route.RENEW_HEADER, "1");
      }
      send(200, "application/x-protobuf", answer.toByteArray());
    }

    void guarded(Runnable step) {
      try {
        step.run();
      } catch (KeyServiceException e) {
        refuse(e);
      } catch (KeyStoreException e) {
        refuse(Reason.FAILED.because(String.valueOf(e.getMessage())));
      } catch (RuntimeException | Error e) {
        LOG.error("A call failed", e);
        refuse(Reason.FAILED.because("the key manager failed unexpectedly; its log says why"));
      }
    }

    private void refuse(KeyServiceException refusal) {
      // The reason may quote a table's row, so the log has its kind alone.
      LOG.info("Refused a call from {}: {}", Request.getRemoteAddr(request), refusal.reason());
      send(
          refusal.reason().status(),
          "text/plain; charset=utf-8",
          (refusal.getMessage() + "\n").getBytes(UTF_8));
    }

    private void send(int status, String type, byte[] body) {
      response.setStatus(status);
      response
          .getHeaders()
          .put(HttpHeader.CONTENT_TYPE, type)
          .put(HttpHeader.CACHE_CONTROL, "no-store")
          .put("X-Content-Type-Options", "nosniff");
      response.write(true, ByteBuffer.wrap(body), done);
    }

    private @Nullable X509Certificate certificate() {
      EndPoint.SslSessionData tls =
          request.getConnectionMetaData().getConnection().getEndPoint().getSslSessionData();
      X509Certificate[] chain = tls == null ? null : tls.peerCertificates();
      return chain == null || chain.length == 0 ? null : chain[0];
    }
  }
}
