package io.secstream.cli.internal.command;

import io.secstream.api.SecApp;
import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.topologies.internal.ReferenceApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What names an app and shapes its plan. */
final class AppArguments {
  @Parameters(
      paramLabel = "APP",
      description =
          "An app file, my.jar:com.example.MyApp, or a reference application such as smart-meter.")
  private String app;

  @Option(names = "--plaintext", description = "The same plan with encryption off, for comparison.")
  private boolean plaintext;

  @Option(
      names = "--additive",
      paramLabel = "SCHEME",
      converter = AdditiveSchemes.class,
      completionCandidates = AdditiveSchemes.class,
      description = "What the cloud adds under: ${COMPLETION-CANDIDATES}. By default the first.")
  private Scheme additive = CompileOptions.defaults().additive();

  /** The reference application that was named, if it can generate its input. */
  Optional<ReferenceApp> reference() {
    return Files.isRegularFile(Path.of(app))
        ? Optional.empty()
        : ServiceLoader.load(SecApp.class).stream()
            .map(ServiceLoader.Provider::get)
            .flatMap(
                found ->
                    found instanceof ReferenceApp reference ? Stream.of(reference) : Stream.empty())
            .filter(reference -> reference.topology().name().equals(app))
            .findFirst();
  }

  LoadedApp load() {
    return LoadedApp.load(
        app, CompileOptions.defaults().withPlaintext(plaintext).withAdditive(additive));
  }
}
