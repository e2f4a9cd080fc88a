"""Plain data that users build. Nothing here touches a GPU."""
