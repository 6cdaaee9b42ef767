package io.secstream.history.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.service.HistoryServer;
import io.secstream.history.internal.service.Intake;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.history.internal.store.HistoryWriter;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.Passes;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.HistoryReply;
import io.secstream.protocol.internal.wire.Signed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Clock;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A database of format 1 opens whole, and takes more. It has readings as sent and re-keyed, both
 * kinds of order, and a result.
 */
class StoredHistoryTest {
  private final KeyPair signingKey = Tls.newKeyPair();

  @Test
  void itAnswersAsItDid(@TempDir Path folder) throws Exception {
    String url = "jdbc:sqlite:" + folder.resolve("history.db");
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(golden("history.sql"));
    }
    Path signers =
        Files.writeString(
            folder.resolve("signers.pem"),
            "-----BEGIN PUBLIC KEY-----\n"
                + Base64.getEncoder().encodeToString(signingKey.getPublic().getEncoded())
                + "\n-----END PUBLIC KEY-----\n");
    try (Database database = new Database(url);
        HistoryServer server =
            new HistoryServer(
                database,
                Intake.NONE,
                HistoryServer.Settings.onLoopback(signers),
                Clock.systemUTC())) {
      HistoryBatch batch =
          Format.HISTORY_BATCH.parse(
              bytesOf("history-batch.hex").get(0), HistoryBatch.parser(), HistoryBatch::getVersion);
      assertThat(
              new HistoryWriter(database, "ward", Clock.systemUTC()).store(List.of(batch), "", ""))
          .isOne();
      Owner owner =
          new Owner(this::recordedAnswer, "ward", new HistoryAddress(server.localUrl(), null));

      HistoryRig.Answer sums =
          HistoryRig.ask(owner, "SELECT person, SUM(kcal), COUNT(*) FROM beats GROUP BY person");
      assertThat(sums.rows()).containsExactly("ada|0.75|2", "cy|320.00|2");
      assertThat(sums.account().entries()).isZero();
      assertThat(
              HistoryRig.ask(
                      owner,
                      "SELECT ts, bpm, skin FROM beats WHERE bpm > 61 AND skin < 38 AND room = 'attic'")
                  .rows())
          .containsExactly("2016-04-12T00:30:00Z|75|-2.0", "2016-04-13T01:01:00Z|90|37.0");
      assertThat(HistoryRig.ask(owner, "SELECT person, total FROM daily").rows())
          .containsExactly("ada|0.75");
      assertThat(HistoryRig.ask(owner, "SELECT SUM(total) FROM daily").rows())
          .containsExactly("0.75");
      assertThat(new HistoryReader(database, "ward").inventory(shelf -> true).getBookmark())
          .isEqualTo("log:1");
    }
  }

  /**
   * keys.hex has the key manager's account of the app, and then each request for a key with its
   * answer.
   */
  private <Q extends MessageLite, A extends MessageLite> A recordedAnswer(
      Route<Q, A> route, Q request) {
    try {
      List<byte[]> lines = bytesOf("keys.hex");
      if (route.equals(Route.HISTORY)) {
        Signed pass = Passes.issue("ward", signingKey, System.currentTimeMillis());
        return route
            .answer()
            .parseFrom(
                HistoryReply.parseFrom(lines.get(0)).toBuilder()
                    .setPass(pass)
                    .build()
                    .toByteString());
      }
      int line =
          IntStream.range(0, lines.size())
              .filter(i -> Arrays.equals(lines.get(i), request.toByteArray()))
              .findFirst()
              .orElseThrow();
      return route.answer().parseFrom(lines.get(line + 1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<byte[]> bytesOf(String name) throws IOException {
    return golden(name).lines().map(HexFormat.of()::parseHex).toList();
  }

  private static String golden(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/golden/v1", name));
  }
}
