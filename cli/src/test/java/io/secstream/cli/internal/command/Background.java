package io.secstream.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.Main;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A command that runs in a thread of this JVM until it ends or is closed. */
public final class Background implements AutoCloseable {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final CompletableFuture<Integer> status = new CompletableFuture<>();
  private final Thread thread;

  public Background(Object... arguments) {
    thread =
        new Thread(
            () ->
                status.complete(
                    Main.execute(
                        new PrintWriter(out, true),
                        new PrintWriter(err, true),
                        Call.words(arguments))));
    thread.start();
  }

  /** Waits until the text has the part, and returns it. */
  public static String await(Supplier<String> text, String part) throws InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    String now = text.get();
    while (!now.contains(part) && System.nanoTime() - deadline < 0) {
      Thread.sleep(50);
      now = text.get();
    }
    assertThat(now).contains(part);
    return now;
  }

  public String out() {
    return out.toString();
  }

  public String err() {
    return err.toString();
  }

  /** Asks the server that the command has announced, and returns the status and the body. */
  public String get(String path) {
    try (HttpAnswer answer =
        new HttpAnswer(
            URI.create(await(this::out, "http://").strip().replaceAll(".* ", "") + path))) {
      return answer.text();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  Call end() {
    assertThat(status).succeedsWithin(Duration.ofMinutes(1));
    return new Call(status.join(), out(), err());
  }

  @Override
  public void close() {
    thread.interrupt();
    end();
  }

  private record HttpAnswer(HttpURLConnection connection) implements AutoCloseable {
    HttpAnswer(URI url) throws IOException {
      this((HttpURLConnection) url.toURL().openConnection());
    }

    String text() throws IOException {
      int code = connection.getResponseCode();
      InputStream body = code < 400 ? connection.getInputStream() : connection.getErrorStream();
      return code + " " + new String(body.readAllBytes(), UTF_8);
    }

    @Override
    public void close() {
      connection.disconnect();
    }
  }
}
