target_sources(secstream PRIVATE log.c outbox.c)
