package io.secstream.cli.internal.console;

import static j2html.TagCreator.body;
import static j2html.TagCreator.h1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.secstream.cli.internal.page.Html;
import io.secstream.cli.internal.web.WebServer;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.wire.ConsoleReply;
import io.secstream.protocol.internal.wire.ConsoleRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.UrlEncoded;

/**
 * Brings the key manager's console to a browser on this machine, under the operator's certificate.
 * So the browser needs no certificate and trusts no authority, and the key manager has no
 * passwords.
 */
public final class ConsoleRelay implements AutoCloseable {
  private static final String SIGN_IN = "/sign-in";

  /** Any port, so that it can be forwarded. Another name for this address is another site's. */
  private static final Pattern OWN_HOST =
      Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d+)?");

  private static final Map<String, String> GUARDS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
          "Cross-Origin-Opener-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Referrer-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          "Cache-Control",
          "no-store");

  private final KeyClient keys;
  private final Consumer<URI> nextLinks;
  private final SignIn signIn = new SignIn();
  private final WebServer server;

  /**
   * Listens on loopback.
   *
   * @param port zero for any free one
   * @param nextLinks is given the next {@link #link} whenever one has been used
   */
  public ConsoleRelay(KeyClient keys, int port, Consumer<URI> nextLinks) {
    this.keys = keys;
    this.nextLinks = nextLinks;
    server =
        new WebServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), port), "--port", this::answer);
  }

  /** Signs one browser in. */
  public URI link() {
    return URI.create(server.origin() + SIGN_IN + "?code=" + signIn.code());
  }

  @Override
  public void close() {
    server.close();
  }

  private void answer(HttpExchange exchange) throws IOException {
    GUARDS.forEach(exchange.getResponseHeaders()::set);
    try {
      if (!OWN_HOST.matcher(header(exchange, "Host")).matches()) {
        throw Reason.FORBIDDEN.because("the console answers only as 127.0.0.1 or localhost");
      } else if (SIGN_IN.equals(exchange.getRequestURI().getRawPath())
          && exchange.getRequestMethod().equals("GET")) {
        signIn(exchange);
      } else {
        relay(exchange);
      }
    } catch (KeyServiceException e) {
      refuse(exchange, e);
    }
  }

  private void signIn(HttpExchange exchange) throws IOException {
    String cookie =
        signIn
            .spend(parametersOf(exchange).getOrDefault("code", ""))
            .orElseThrow(
                () ->
                    Reason.UNKNOWN_CALLER.because(
                        "this link has been used, or is wrong; open the last one in your terminal"));
    nextLinks.accept(link());
    exchange.getResponseHeaders().set("Set-Cookie", cookie);
    exchange.getResponseHeaders().set("Location", signIn.path());
    WebServer.send(exchange, 303, KeyConsole.HTML, new byte[0]);
  }

  private void relay(HttpExchange exchange) throws IOException {
    String path = Objects.requireNonNullElse(exchange.getRequestURI().getRawPath(), "");
    if (!signIn.admits(path, exchange.getRequestHeaders().getOrDefault("Cookie", List.of()))) {
      throw Reason.UNKNOWN_CALLER.because(
          "you are not signed in; open the last link that 'secstream console' printed");
    }
    boolean acts = !exchange.getRequestMethod().equals("GET");
    if (acts && !isActionOfOwnPage(exchange)) {
      throw Reason.FORBIDDEN.because("an action must come from the console's own page");
    }
    ConsoleReply reply =
        keys.call(
            Route.CONSOLE,
            ConsoleRequest.newBuilder()
                .setPage(path.substring(signIn.path().length()))
                .putAllParameters(parametersOf(exchange))
                .setConfirmed(acts)
                .build());
    WebServer.send(
        exchange,
        reply.getContentType().isEmpty() ? 204 : 200,
        reply.getContentType(),
        reply.getBody().toByteArray());
  }

  /**
   * No other site can forge the origin, nor add a header without asking first, which is refused.
   */
  private static boolean isActionOfOwnPage(HttpExchange exchange) {
    return exchange.getRequestMethod().equals("POST")
        && header(exchange, "Origin").equals("http://" + header(exchange, "Host"))
        && isForAPart(exchange);
  }

  private static void refuse(HttpExchange exchange, KeyServiceException refusal)
      throws IOException {
    String reason = String.valueOf(refusal.getMessage());
    String html;
    if (!isForAPart(exchange)) {
      html =
          Html.page(
              "SecStream console", List.of(), body(h1("SecStream console"), Html.warning(reason)));
    } else if (header(exchange, "HX-Target").equals(Dialogs.ID)) {
      html = Dialogs.refusal(reason).render();
    } else {
      Headers headers = exchange.getResponseHeaders();
      headers.set("HX-Retarget", "#" + ProgressPart.TROUBLE);
      headers.set("HX-Reswap", "innerHTML");
      html = Html.warning("This page is out of date: " + reason).render();
    }
    WebServer.send(exchange, refusal.reason().status(), KeyConsole.HTML, html.getBytes(UTF_8));
  }

  private static boolean isForAPart(HttpExchange exchange) {
    return header(exchange, "HX-Request").equals("true");
  }

  private static String header(HttpExchange exchange, String name) {
    return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  private static Map<String, String> parametersOf(HttpExchange exchange) {
    Map<String, String> parameters = new HashMap<>();
    try {
      UrlEncoded.decodeTo(
          Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""),
          parameters::put,
          UTF_8);
    } catch (IllegalArgumentException e) {
      throw Reason.INVALID.because("the address is damaged", e);
    }
    return parameters;
  }
}
