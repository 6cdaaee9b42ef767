package io.secstream.cli.internal.command.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.secstream.cli.internal.command.Call;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ResultLayout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code share read} makes of a service that sends what no real one would. */
class LyingServiceTest {
  private static final String ESCAPE = "\033[2J\u009b2J";

  private final Map<String, byte[]> answers = new ConcurrentHashMap<>();
  private HttpServer service;
  private Path key;

  @BeforeEach
  void serve(@TempDir Path directory) throws IOException {
    key = directory.resolve("lee.key");
    Call.of("share", "key", "lee", "--out", key).expect(0);
    service = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    service.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] answer = answers.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(answer == null ? 403 : 200, 0);
            exchange.getResponseBody().write(answer == null ? ESCAPE.getBytes(UTF_8) : answer);
          }
        });
    service.start();
    answers.put(HistoryRoute.GROUP.path(), new byte[0]);
  }

  @AfterEach
  void stop() {
    service.stop(0);
  }

  @Test
  void aPartOfAnotherScopeOrWithAnUnusableLayoutIsRefused() {
    ResultLayout.Builder sound = ResultLayout.newBuilder().setPaneMillis(1).setTimezone("UTC");

    offer("private", sound);
    assertThat(read().expect(1).err()).contains("holds no results of 'hourly'");
    offer("hourly", sound.clone().clearPaneMillis());
    assertThat(read().expect(1).err()).contains("holds no results of 'hourly'");
    offer("hourly", sound.clone().setTimezone(ESCAPE));
    assertThat(read().expect(1).err()).contains("time zone '\\u001B[2J\\u009B2J'");
  }

  @Test
  void aRefusalSteersNoTerminal() {
    assertThat(read().expect(2).err()).contains("\\u001B[2J\\u009B2J");
  }

  @Test
  void anAnswerIsNotReadWithoutEnd() {
    answers.put(HistoryRoute.GROUP.path(), new byte[(64 << 20) + 1]);

    assertThat(read().expect(1).err()).contains("answer has more than");
  }

  @Test
  void beforeTheFirstResultAFollowerMustNameTheZone() {
    answers.put(HistoryRoute.INVENTORY.path(), new byte[0]);

    assertThat(read("--follow", "--from=2025-04-01").expect(2).err())
        .contains("give --from an offset");
    assertThat(read("--follow", "--from=2025-04-01T06:00+02:00").expect(2).err())
        .contains("\\u001B");
  }

  private void offer(String shelf, ResultLayout.Builder layout) {
    Inventory.Builder inventory = Inventory.newBuilder();
    inventory.addPartsBuilder().setPart(Part.newBuilder().setShelf(shelf).setResults(layout));
    answers.put(HistoryRoute.INVENTORY.path(), inventory.build().toByteArray());
  }

  private Call read(String... options) {
    String url = "http://127.0.0.1:" + service.getAddress().getPort();
    return Call.of(
        Stream.concat(
                Stream.of("share", "read", "archive", "hourly", "--key", key, "--url", url),
                Stream.of(options))
            .toArray());
  }
}
