// A window from which the files in its arguments can be dragged, as from a file manager.

#include <gtk/gtk.h>

static void give(GtkWidget *widget, GdkDragContext *drag, GtkSelectionData *data, guint info,
                 guint time, gpointer uris) {
  gtk_selection_data_set_uris(data, uris);
}

int main(int count, char **paths) {
  gtk_init(NULL, NULL);
  char **uris = g_new0(char *, count);
  for (int i = 1; i < count; i++) uris[i - 1] = g_filename_to_uri(paths[i], NULL, NULL);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *handle = gtk_button_new();
  gtk_window_set_title(GTK_WINDOW(window), "Drag source");
  gtk_window_move(GTK_WINDOW(window), 1400, 800);
  gtk_container_add(GTK_CONTAINER(window), handle);
  gtk_drag_source_set(handle, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(handle);
  g_signal_connect(handle, "drag-data-get", G_CALLBACK(give), uris);
  gtk_widget_show_all(window);
  gtk_main();
}
