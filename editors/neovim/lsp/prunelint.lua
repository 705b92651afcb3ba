-- For Neovim 0.11 and later. Copy this to ~/.config/nvim/lsp/, and call vim.lsp.enable("prunelint").
return {
  cmd = { "prunelint", "lsp" },
  filetypes = { "sql", "jinja", "dbt", "bigquery", "sqlx", "javascript", "yaml", "python", "terraform" },
  root_markers = { { "prunelint.toml", "dbt_project.yml", "workflow_settings.yaml", "dataform.json" }, ".git" },
}
