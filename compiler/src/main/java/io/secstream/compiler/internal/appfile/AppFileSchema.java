package io.secstream.compiler.internal.appfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The JSON Schema of app files, from which editors offer keys and mark mistakes. */
public final class AppFileSchema {
  private static final String RESOURCE = "app-file.schema.json";

  private AppFileSchema() {}

  public static String json() {
    try (InputStream schema =
        requireNonNull(AppFileSchema.class.getResourceAsStream(RESOURCE), RESOURCE)) {
      return new String(schema.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
