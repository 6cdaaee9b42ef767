package io.secstream.cli.internal.cluster;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.secstream.protocol.internal.history.HistoryRoute;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** Passes calls on to the history service, and runs an action just before the second to re-key. */
final class Tripwire implements AutoCloseable {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final HttpServer server;
  private final URI service;
  private final Runnable action;
  private int pages;

  Tripwire(URI service, Runnable action) throws IOException {
    this.service = service;
    this.action = action;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::forward);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  /** If the service is gone, the caller's connection breaks too. */
  private void forward(HttpExchange call) throws IOException {
    String path = call.getRequestURI().getPath();
    if (path.equals(HistoryRoute.REKEY.path()) && ++pages == 2) {
      action.run();
    }
    try (call) {
      HttpResponse<byte[]> answer =
          client.send(
              HttpRequest.newBuilder(service.resolve(path))
                  .header("Authorization", call.getRequestHeaders().getFirst("Authorization"))
                  .POST(
                      HttpRequest.BodyPublishers.ofByteArray(call.getRequestBody().readAllBytes()))
                  .build(),
              HttpResponse.BodyHandlers.ofByteArray());
      call.sendResponseHeaders(answer.statusCode(), 0);
      call.getResponseBody().write(answer.body());
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
