package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** How the service starts and stops, and why it cannot start. */
@Timeout(120)
class HistoryServeTest {
  @TempDir Path directory;

  /** It never answers, and stands for Kafka, PostgreSQL and a program on the service's port. */
  private ServerSocket taken;

  private String address;

  @BeforeEach
  void takeAPortAndWriteSigners() throws Exception {
    taken = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    address = "127.0.0.1:" + taken.getLocalPort();
    byte[] key = KeyPairGenerator.getInstance("EC").generateKeyPair().getPublic().getEncoded();
    Files.writeString(
        directory.resolve("signers.pem"),
        "-----BEGIN PUBLIC KEY-----\n%s\n-----END PUBLIC KEY-----\n"
            .formatted(Base64.getMimeEncoder().encodeToString(key)));
  }

  @AfterEach
  void freeThePort() throws IOException {
    taken.close();
  }

  @Test
  void wrongSettingsAreRefused() throws IOException {
    Files.writeString(directory.resolve("empty.pem"), "");
    assertThat(serve("signers", "missing.pem").expect(2).err())
        .contains("missing.pem", "history.signers");
    assertThat(serve("signers", "empty.pem").expect(2).err()).contains("has no public key");
    assertThat(serve("url", "https://" + address).expect(2).err()).contains("history.certificate");
    assertThat(
            serve("url", "https://" + address, "certificate", "empty.pem", "key", "empty.pem")
                .expect(2)
                .err())
        .contains("empty.pem");
  }

  @Test
  void aTakenPortIsNamed() throws IOException {
    assertThat(serve().expect(1).err()).contains("port " + taken.getLocalPort(), "history.url");
  }

  @Test
  void aFileThatIsNoDatabaseIsLeftAsItIs() throws IOException {
    String text = "not a database\n".repeat(100);
    Path file = Files.writeString(directory.resolve("notes.txt"), text);
    assertThat(serve("database", "notes.txt").expect(1).err()).contains("history.database");
    assertThat(file).hasContent(text);
  }

  @Test
  void aDatabaseThatDoesNotAnswerIsNamedWithoutItsPassword() throws IOException {
    String url = "jdbc:postgresql://" + address + "/history?password=hunter2&loginTimeout=0.1";
    assertThat(serve("database", url).expect(1).err())
        .contains("history.database")
        .doesNotContain("hunter2");
  }

  @Test
  void itStartsWhileKafkaIsAwayAndSaysWhenItHasStopped() throws Exception {
    String url;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      url = "http://127.0.0.1:" + free.getLocalPort();
    }
    try (Child service = new Child(directory, "history", "serve", "--config", config("url", url))) {
      service.await(() -> service.printed().contains(url));
      assertThat(service.interrupt().expect(130).err()).contains("has stopped");
    }
  }

  private Call serve(String... keysAndValues) throws IOException {
    return Call.of("history", "serve", "--config", config(keysAndValues));
  }

  private Path config(String... keysAndValues) throws IOException {
    Map<String, String> history =
        new HashMap<>(Map.of("url", "http://" + address, "signers", "signers.pem"));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      history.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    Path config = directory.resolve("cloud.yaml");
    new ObjectMapper()
        .writeValue(
            config.toFile(),
            Map.of("kafka", Map.of("bootstrap.servers", address), "history", history));
    return config;
  }
}
