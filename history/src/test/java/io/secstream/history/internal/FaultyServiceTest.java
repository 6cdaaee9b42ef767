package io.secstream.history.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.history.internal.keys.Owner;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryException;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.Inventory;
import io.secstream.protocol.internal.wire.OrderReply;
import io.secstream.protocol.internal.wire.ResultLayout;
import io.secstream.protocol.internal.wire.SummedGroups;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An answer that the service could not rightly give ends the query with a reason. */
class FaultyServiceTest {
  private static final String SQL =
      "SELECT COUNT(*), MAX(skin) FROM beats WHERE skin BETWEEN 3 AND 4";

  private interface Change {
    byte[] of(byte[] answer) throws IOException;
  }

  private static HistoryRig rig;

  @BeforeAll
  static void store(@TempDir Path folder) {
    rig = new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, KeptResultsTest.APP);
    rig.send(List.of(Map.of("person", "ada", "ts", Ward.START, "skin", 3)));
    rig.keeper().keep(List.of(KeptResultsTest.daily(0, "ada", 0, "3")), "1");
    assertThat(rig.ask(SQL).rows()).containsExactly("1|3.0");
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void sumsOfAnotherPartTimeOrShape() {
    assertThatThrownBy(() -> askWithSums(sums -> sums.setPart(999)))
        .hasMessageContaining("a part that it has not named");
    assertThatThrownBy(
            () -> askWithSums(sums -> sums.getGroupsBuilder(0).setFromMillis(Long.MIN_VALUE)))
        .hasMessageContaining("a time that was not asked for");
    assertThatThrownBy(() -> askWithSums(sums -> sums.getGroupsBuilder(0).clearExtremes()))
        .hasMessageContaining("sums that were not asked for");
  }

  @Test
  void anOrderWithoutNodesOrWithoutEnd() {
    AtomicReference<OrderReply> root = new AtomicReference<>();
    Change endless =
        answer -> {
          OrderReply reply = OrderReply.parseFrom(answer);
          return (reply.getNodesCount() == 0
                  ? reply
                  : root.updateAndGet(first -> first == null ? reply : first))
              .toByteArray();
        };

    assertThatThrownBy(() -> ask(HistoryRoute.ORDER, answer -> new byte[0]))
        .hasMessageContaining("no tree");
    assertThatThrownBy(() -> ask(HistoryRoute.ORDER, endless)).hasMessageContaining("no tree");
  }

  @Test
  void resultsWithoutAStepOrWithANamelessColumn() {
    assertThatThrownBy(() -> askWithResults(ResultLayout.Builder::clearPaneMillis))
        .hasMessageContaining("impossible step");
    assertThatThrownBy(() -> askWithResults(layout -> layout.getFieldsBuilder(0).clearName()))
        .isInstanceOf(HistoryException.class)
        .hasMessageContaining("SQL cannot read");
  }

  private static void askWithSums(Consumer<SummedGroups.Builder> change) throws IOException {
    ask(
        HistoryRoute.SELECT,
        answer -> {
          Found.Builder first =
              Found.parseDelimitedFrom(new ByteArrayInputStream(answer)).toBuilder();
          change.accept(first.getGroupsBuilder());
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          first.build().writeDelimitedTo(bytes);
          return bytes.toByteArray();
        });
  }

  private static void askWithResults(Consumer<ResultLayout.Builder> change) throws IOException {
    ask(
        HistoryRoute.INVENTORY,
        answer -> {
          Inventory.Builder inventory = Inventory.parseFrom(answer).toBuilder();
          change.accept(inventory.getPartsBuilder(1).getPartBuilder().getResultsBuilder());
          return inventory.build().toByteArray();
        });
  }

  /** Through a relay that changes the real service's answers on one route. */
  private static void ask(HistoryRoute<?, ?> route, Change change) throws IOException {
    HttpClient client = HttpClient.newHttpClient();
    HttpServer relay =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    relay.createContext(
        "/",
        call ->
            relay(
                call,
                client,
                call.getRequestURI().getPath().equals(route.path()) ? change : same -> same));
    relay.start();
    try {
      HistoryAddress address =
          new HistoryAddress(URI.create("http://127.0.0.1:" + relay.getAddress().getPort()), null);
      HistoryRig.ask(new Owner(rig.trusted::call, "ward", address), SQL);
    } finally {
      relay.stop(0);
    }
  }

  private static void relay(HttpExchange call, HttpClient client, Change change)
      throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(rig.address.url().resolve(call.getRequestURI().getPath()))
            .header("Authorization", call.getRequestHeaders().getFirst("Authorization"))
            .POST(HttpRequest.BodyPublishers.ofByteArray(call.getRequestBody().readAllBytes()))
            .build();
    byte[] answer =
        change.of(client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join().body());
    try (call) {
      call.sendResponseHeaders(200, 0);
      call.getResponseBody().write(answer);
    }
  }
}
