package io.secstream.cli.internal.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.cli.internal.terminal.RunFailedException;
import io.secstream.compiler.internal.CompileOptions;

/** What the key manager keeps beside a plan, so that its app compiles to the same plan again. */
final class StoredOptions {
  private static final ObjectMapper JSON = new ObjectMapper();

  private StoredOptions() {}

  static String write(CompileOptions options) {
    return JSON.valueToTree(options).toString();
  }

  static CompileOptions read(String json) {
    try {
      return JSON.readValue(json, CompileOptions.class);
    } catch (JsonProcessingException e) {
      throw new RunFailedException("the app was submitted by a later release; upgrade SecStream");
    }
  }
}
