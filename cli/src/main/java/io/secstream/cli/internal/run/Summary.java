package io.secstream.cli.internal.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The counts of a finished run, as summary.json holds them. */
public record Summary(
    long readings,
    long rejected,
    long late,
    long duplicates,
    long unusable,
    long failedResults,
    long rotations,
    long keySets,
    long trustedDecryptions,
    boolean plaintext) {

  void writeTo(Path file) throws IOException {
    ObjectMapper json =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    Files.writeString(file, json.writerWithDefaultPrettyPrinter().writeValueAsString(this) + "\n");
  }
}
