package io.secstream.cli.internal.app;

import io.secstream.api.SecApp;
import io.secstream.api.SecTopology;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.compiler.internal.Compilation;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.compiler.internal.appfile.AppFile;
import io.secstream.protocol.internal.plan.Plan;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A compiled app.
 *
 * @param jar where its vertices are, if not on the class path
 */
public record LoadedApp(
    SecTopology topology, CompileOptions options, Compilation compilation, @Nullable URL jar) {
  private static final Pattern JAR_AND_CLASS =
      Pattern.compile("(.+\\.jar)(?::(.*))?", Pattern.CASE_INSENSITIVE);

  /** Loads an app file, a reference application by name, or {@code my.jar:com.example.MyApp}. */
  public static LoadedApp load(String app, CompileOptions options) {
    Matcher inJar = JAR_AND_CLASS.matcher(app);
    if (inJar.matches()) {
      String className = inJar.group(2);
      if (className == null || className.isBlank()) {
        throw new UsageException(
            "name the app's class too, as in " + inJar.group(1) + ":com.example.MyApp");
      }
      return fromJar(new AppJar(Path.of(inJar.group(1))), className, options);
    }
    Path path = Path.of(app);
    if (Files.exists(path) && !Files.isDirectory(path)) {
      AppFile file = AppFile.load(path);
      return new LoadedApp(file.topology(), options, TopologyCompiler.compile(file, options), null);
    }
    List<String> others = new ArrayList<>();
    for (SecApp reference : ServiceLoader.load(SecApp.class)) {
      SecTopology topology = topologyOf(reference);
      if (topology.name().equals(app)) {
        return of(topology, options);
      }
      others.add(topology.name());
    }
    throw new UsageException(
        "there is no app file '%s'; give a file, my.jar:com.example.MyApp, or one of the reference applications: %s"
            .formatted(app, String.join(", ", others)));
  }

  /** A reference application may take settings from the environment. */
  private static SecTopology topologyOf(SecApp reference) {
    try {
      return reference.topology();
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /** An app whose classes are on the class path. */
  public static LoadedApp of(SecTopology topology, CompileOptions options) {
    return new LoadedApp(topology, options, TopologyCompiler.compile(topology, options), null);
  }

  public LoadedApp compiledWith(CompileOptions other) {
    return new LoadedApp(topology, other, TopologyCompiler.compile(topology, other), jar);
  }

  /** The same app with the plan that it runs under, which knows of its earlier versions. */
  public LoadedApp running(Plan plan) {
    return new LoadedApp(topology, options, new Compilation(plan, compilation.explanation()), jar);
  }

  public Plan plan() {
    return compilation.plan();
  }

  private static LoadedApp fromJar(AppJar jar, String className, CompileOptions options) {
    SecTopology topology = jar.topologyOf(className);
    try {
      return new LoadedApp(
          topology, options, TopologyCompiler.compile(topology, options), jar.url());
    } catch (NoClassDefFoundError e) {
      throw jar.lacking(e);
    }
  }
}
